from tests.agents.managed.conftest import desk, rig

__all__ = ["desk", "rig"]
