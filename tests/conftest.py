import dataclasses
import gc
import os
import shutil
from importlib import import_module

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate

pytest.register_assert_rewrite("tests.calls", "tests.cast", "tests.server")
pytest.register_assert_rewrite("tests.everywhere.answers", "tests.everywhere.database")

from memory.recall import encoder, vectors  # noqa: E402
from tests.cast import make_cast  # noqa: E402
from tests.migrated import migrated_postgres, migrated_sqlite  # noqa: E402
from tests.model import downloaded_model  # noqa: E402
from tests.replay import Replay  # noqa: E402

pytest_plugins = ["tests.scheduling", "tests.stack"]
replay_cast = Replay(make_cast)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported and collected stays, so the garbage collector need not look through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """The test database starts as a copy of one that has been migrated, as a server's does."""
    test = connection.settings_dict["TEST"]
    if connection.vendor == "sqlite":
        shutil.copy(migrated_sqlite(), test["NAME"])
    else:
        test["TEMPLATE"] = migrated_postgres()


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_keepdb):
    """Or Django would replace the copy. It goes with the data folder."""
    return django_db_keepdb or connection.vendor == "sqlite"


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """A test that commits ends by emptying every table, also of what a migration put there."""
    post_migrate.connect(_put_back_plans, sender=apps.get_app_config("billing"))


def _put_back_plans(**signal):
    import_module("billing.migrations.0002_plans").add_plans(apps, None)


@pytest.fixture
def cast(db):
    cache.clear()  # the counters of rate limits
    return replay_cast()


@pytest.fixture
def committed_cast(transactional_db):
    """The cast for tests with threads or sockets, which see only what is committed."""
    cache.clear()
    return make_cast()


@pytest.fixture
def limits(settings):
    """Call it to change limits for one test."""

    def change(**values):
        settings.LIMITS = dataclasses.replace(settings.LIMITS, **values)

    return change


@pytest.fixture(scope="session")
def model_folder():
    try:
        return downloaded_model()
    except Exception as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"the embedding model cannot be downloaded: {error}")


@pytest.fixture(scope="session")
def loaded_model(model_folder):
    return encoder.Encoder(model_folder)


@pytest.fixture
def model(loaded_model, monkeypatch):
    """Recall goes by meaning too. Without this fixture, it goes by words."""
    monkeypatch.setattr(encoder, "current", loaded_model)
    vectors.clear_cache()
    vectors.backlog.clear()
    return loaded_model


@pytest.fixture(params=["by words", "by meaning"])
def either_recall(request):
    if request.param == "by meaning":
        request.getfixturevalue("model")
