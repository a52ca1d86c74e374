from tests.agents.work.conftest import team

__all__ = ["team"]
