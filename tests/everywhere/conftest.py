from contextlib import ExitStack

import pytest
from django.db import connection
from django.test import override_settings

from tests.cast import make_cast
from tests.everywhere.database import undone
from tests.everywhere.github import answering_for_github
from tests.everywhere.world import World


class Stage(ExitStack):
    """Holds one world for file after file, in a transaction around their tests."""

    world = None

    def set_up(self):
        if self.world is None:
            self.close()  # of an attempt that failed
            self.enter_context(undone())
            self.callback(setattr, self, "world", None)
            self.world = World(make_cast())
            connection.check_constraints()  # or PostgreSQL checks these rows after each test
        return self.world


@pytest.fixture(scope="package")
def stage(django_db_setup, django_db_blocker):
    stage = Stage()
    with override_settings(SANDBOX=False), answering_for_github():  # runs are only queued here
        yield stage
    with django_db_blocker.unblock():
        stage.close()


@pytest.fixture(scope="module")
def module_world(stage, django_db_blocker):
    with django_db_blocker.unblock():
        return stage.set_up()


@pytest.fixture
def world(module_world, db):
    return module_world


@pytest.fixture
def transactional_db(transactional_db, stage):
    """A test that commits needs the world's transaction out of its way."""
    stage.close()
