import pytest


@pytest.fixture
def backend(cast):
    """The path of the cast's agent in the API. Its page is at /w/acme/agents/ID/."""
    return f"/workspaces/acme/agents/{cast.acme.agents.get().pk}"


@pytest.fixture
def agent_page(cast):
    return f"/w/acme/agents/{cast.acme.agents.get().pk}/"
