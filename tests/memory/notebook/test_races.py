from tests.agents.test_races import at_once
from tests.memory.notebook.steps import NOTEBOOK


def test_of_simultaneous_edits_of_one_version_only_one_is_saved(committed_cast):
    def edit(api, number):
        return api.send("PUT", NOTEBOOK, {"text": f"Edit {number}", "version": 0}).status_code

    assert sorted(at_once(committed_cast.member.token, edit, times=8)) == [200] + [409] * 7
