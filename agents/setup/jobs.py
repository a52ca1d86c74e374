from huey.contrib.djhuey import db_task


@db_task(priority=2)  # type: ignore[untyped-decorator]
def try_agent(trial_id: int) -> None:
    from agents.setup.trying import carry_out  # only a worker pays for importing the ACP client

    carry_out(trial_id)
