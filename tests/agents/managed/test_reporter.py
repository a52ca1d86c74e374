from unittest.mock import Mock

from agents.worker.reporter import Reporter


def test_diagnostics_that_wait_for_the_same_report_all_go_with_it(monkeypatch):
    client = Mock(**{"post.return_value.body": {"briefing": ""}})
    monkeypatch.setattr(Reporter, "new_client", lambda _: client)
    reporter = Reporter(Mock(), interrupt=Mock())
    reporter.state(diagnostics={"machine": "A sandbox", "context_used": 1})
    reporter.state(diagnostics={"context_used": 2})

    with reporter:
        pass

    _, first_report = client.post.call_args_list[0].args
    assert first_report["diagnostics"] == {"machine": "A sandbox", "context_used": 2}
