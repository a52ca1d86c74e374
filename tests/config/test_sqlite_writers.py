import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from config.sqlite import base


@pytest.fixture
def writer(tmp_path, django_db_blocker):
    options = {"transaction_mode": "IMMEDIATE", "timeout": 0}
    settings = {"ENGINE": "config.sqlite", "NAME": tmp_path / "db", "OPTIONS": options}
    with (
        django_db_blocker.unblock(),
        closing(ConnectionHandler({"default": settings})["default"]) as it,
    ):
        yield it


def begin(writer):
    writer.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)


def turn_of(writer):
    return base._turns[writer.settings_dict["NAME"]]


@pytest.mark.parametrize("ending", ["commit", "rollback", "close"])
def test_a_writer_has_the_turn_until_its_transaction_ends(writer, ending):
    begin(writer)
    assert turn_of(writer).locked()

    getattr(writer, ending)()

    assert not turn_of(writer).locked()


def test_a_writer_that_another_process_shuts_out_gives_up_the_turn(writer):
    with closing(sqlite3.connect(writer.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            begin(writer)

    assert not turn_of(writer).locked()


def test_a_turn_that_is_never_given_back_only_delays_a_writer(writer, monkeypatch):
    monkeypatch.setattr(base, "LONGEST_WAIT_SECONDS", 0.01)
    with turn_of(writer):
        begin(writer)
        assert writer.connection.in_transaction
        writer.commit()
        assert turn_of(writer).locked()
