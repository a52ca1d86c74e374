import pytest

from sessions.models import Entry
from sessions.search import engines
from tests.sessions.search.calls import said


@pytest.mark.parametrize("most_stretches", [3, 128])
def test_an_engine_gives_the_latest_holders_however_they_are_spread(
    cast, monkeypatch, most_stretches
):
    monkeypatch.setattr(engines, "STRETCH", 4)
    monkeypatch.setattr(engines, "MOST_STRETCHES", most_stretches)
    holds = {"cart": range(120), "tax": range(0, 120, 7), "old": range(9), "unsaid": ()}
    texts = [" ".join([*(w for w in holds if n in holds[w]), str(n)]) for n in range(120)]
    cast.member.record(entries=said(*texts))
    everything = Entry.objects.order_by("-pk")

    for among in (everything, everything.filter(text__endswith="0"), everything.filter(seq__lt=5)):
        engine = engines.engine_for(among=among, projects=[cast.web.pk], is_few=False)
        for word in holds:
            holders = list(among.filter(text__contains=word).values_list("pk", flat=True))
            for limit in (1, 8, 200):
                assert engine.newest([(word,)], limit=limit) == holders[:limit], (word, limit)
