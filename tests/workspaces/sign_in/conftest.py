import dataclasses
import os
from unittest import mock

import pytest

from config.sign_in import read_rules
from tests.identity_provider import providing
from tests.workspaces.sign_in.browser import PASSWORD, Browser


@pytest.fixture(scope="session")
def running_provider():
    with providing() as provider:
        yield provider


@pytest.fixture
def provider(running_provider, settings):
    running_provider.reset()
    with mock.patch.dict(os.environ, running_provider.environment):
        settings.SIGN_IN = read_rules()
    return running_provider


@pytest.fixture(params=["oidc", "github"])
def kind(request):
    return request.param


@pytest.fixture
def rules(provider, settings):
    """Call it to change the operator's switches."""

    def change(**values):
        settings.SIGN_IN = dataclasses.replace(settings.SIGN_IN, **values)

    return change


@pytest.fixture
def visitor(cast, provider):
    """Call it for a new browser."""
    return lambda: Browser(provider)


@pytest.fixture
def admin(cast, visitor):
    """A browser in which the admin has just signed in."""
    cast.admin.user.set_password(PASSWORD)
    cast.admin.user.save()
    browser = visitor()
    browser.sign_in("admin")
    return browser
