import uuid

from agents.managed.claiming import claim_next
from tests.agents.test_broadcasts import heard
from tests.cast import Api


def test_pages_read_themselves_again_when_a_run_leaves_the_queue_and_is_prompted(rig):
    rig.start()
    claim = claim_next(worker=uuid.uuid4())

    def refreshes(**news):
        def report():
            Api(claim.token).post(f"/runs/{claim.run.pk}/report", news)

        events = heard(rig.cast.member, "/live/acme/web", during=report)
        return any("runs" in event["topics"] for event in events)

    assert refreshes(steps=["Cloning the repository"])
    assert not refreshes(steps=["Starting backend"])
    assert refreshes(entries=[{"kind": "prompt", "text": "Fix the cart"}])
