from tests.everywhere.conftest import module_world, stage, world

__all__ = ["module_world", "stage", "world"]
