"""Recall@10 and time of memory search on LoCoMo, over HTTP, against mem0.

A project holds a conversation, with a memory for each turn. Each question goes to Watchkeep and
then to mem0, so that both meet the same load on the machine.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from statistics import mean, median

from benchmarks.data import locomo
from benchmarks.figures import Figure, Options
from benchmarks.peers.mem0 import running_mem0
from benchmarks.rig.servers import new_server, recall
from benchmarks.rig.timing import ms, timed

LEAST_RECALL = 0.66
TIMES_AS_FAST = 3
OURS, ONE_STORE, STORE_EACH = "Watchkeep", "mem0", "with a store for each conversation"

ByProgram = dict[str, list[float]]


def measure(options: Options) -> Iterator[Figure]:
    shares, times = _ask(options)
    peers = [who for who in shares if who != OURS]
    yield Figure(
        what=f"Recall@10 of memories, for {len(shares[OURS])} LoCoMo questions",
        result=f"{mean(shares[OURS]):.3f}",
        beside="; ".join(f"{who}: {mean(shares[who]):.3f}" for who in peers),
        target=f"At least {LEAST_RECALL}",
        met=mean(shares[OURS]) >= LEAST_RECALL,
    )
    yield Figure(
        what="A search over HTTP, against mem0's in its own process",
        result=ms(median(times[OURS])),
        beside="; ".join(f"{who}: {ms(median(times[who]))}" for who in peers),
        target="A third of mem0's time, at the median",
        met=TIMES_AS_FAST * median(times[OURS]) <= median(times[ONE_STORE]) if peers else None,
    )


def _ask(options: Options) -> tuple[ByProgram, ByProgram]:
    """The share of each question's evidence that was found, and how long that took."""
    conversations = locomo.conversations(options)
    team, limit = locomo.team_for(conversations), max(len(each.turns) for each in conversations)
    shares, times, ids = defaultdict(list), defaultdict(list), {}
    with (
        new_server(team, by_meaning=True, WATCHKEEP_MEMORY_LIMIT=str(limit)) as server,
        running_mem0(options.mem0) if options.mem0 else nullcontext() as mem0,
    ):
        api = server.api(server.tokens["dev"])
        for name, _, turns, _ in conversations:
            for turn, text in turns.items():
                ids[name, turn] = api.remember(text, f"/repos/acme/{name}")["id"]
            for store in _stores_for(name).values() if mem0 else ():
                mem0(store=store, user=name, turns=turns)

        for name, _, _, questions in conversations:
            for question, evidence in questions:
                found = timed(times[OURS], recall, api, name, question, field="id")
                shares[OURS].append(mean(ids[name, turn] in found for turn in evidence))
                for who, store in _stores_for(name).items() if mem0 else ():
                    answer = mem0(store=store, user=name, question=question)
                    times[who].append(answer["milliseconds"])
                    shares[who].append(mean(turn in answer["turns"] for turn in evidence))
    return shares, times


def _stores_for(conversation: str) -> dict[str, str]:
    """Embedded Qdrant slows with all that it holds, so mem0 is measured both ways."""
    return {ONE_STORE: "shared", STORE_EACH: conversation}
