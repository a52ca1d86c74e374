from tests.operations.writers import WRITERS, Writers
from tests.server import TEAM, installation


def test_twenty_kills_under_eight_writers_lose_and_double_nothing(tmp_path):
    with installation(tmp_path) as server:
        tokens, _ = server.provision(TEAM)
        server.serve("--no-worker")
        with Writers(server.api(tokens["dev"])) as writers:
            for _ in range(20):
                writers.wait_for("acknowledged", WRITERS)
                server.process.kill()
                server.process.wait()
                assert "Traceback" not in server.log.read_text()
                server.serve("--no-worker")
        assert writers.outcomes["cut off"]
