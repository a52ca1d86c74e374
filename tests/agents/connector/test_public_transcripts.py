"""Checks against real transcripts, which are other people's and live beside the checkout."""

import csv

import pytest

from tests import CHECKOUT
from tests.agents.connector.stand_in import COUNTS

TRANSCRIPTS = CHECKOUT.parent / "shared" / "transcripts"

pytestmark = pytest.mark.skipif(not TRANSCRIPTS.is_dir(), reason="../shared/transcripts is absent")


def test_real_transcripts_import_with_their_known_totals(run_import, stand_in):
    lines = (TRANSCRIPTS / "expected.tsv").read_text().splitlines()
    known = list(csv.DictReader(lines, delimiter="\t"))
    assert known
    for expected in known:
        stand_in.sessions.clear()
        stand_in.ledger.clear()
        assert run_import(TRANSCRIPTS / expected["file"]).status == 0
        [session] = stand_in.sessions.values()
        kinds = [entry["kind"] for entry in session["entries"].values()]
        assert kinds.count("tool_call") == int(expected["tool_calls"])
        assert stand_in.tokens() == tuple(int(expected[name]) for name in COUNTS)
        assert not any(session["gaps"].values())


def test_all_of_them_import_and_every_kind_of_row_is_understood(run_import, stand_in):
    assert run_import(TRANSCRIPTS).status == 0
    assert len(stand_in.sessions) == len(list(TRANSCRIPTS.glob("*/*.json*")))
    parts = [part for session in stand_in.sessions.values() for part in session["gaps"].values()]
    assert {gap for part in parts for gap in part} == {"images"}
