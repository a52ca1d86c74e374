"""Every limit, in one table. Imports no Django, because the connector needs it too.

The server reads `settings.LIMITS`, which is this table with the operator's changes.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    request_bytes: int = 10 * 1024 * 1024
    json_values: int = 500_000  # in a request's body
    list_items: int = 1_000  # in a list that has no limit of its own
    requests_per_minute: int = 3_000
    page_size: int = 200
    query_chars: int = 1_000
    key_chars: int = 200

    sessions_per_call: int = 20
    entries_per_call: int = 500
    usage_per_call: int = 500
    provider_keys: int = 20  # in a workspace
    items_per_uploaded_file: int = 20_000  # entries and usage items, stored under one lock
    rows_per_upload: int = 100_000
    values_per_upload: int = 1_500_000  # and lines
    entry_chars: int = 64_000
    title_chars: int = 200

    steps_per_report: int = 5_000
    steps_kept: int = 200
    step_chars: int = 240
    message_chars: int = 4_000
    learned_per_report: int = 20

    runs_per_workspace: int = 4  # managed ones at once
    runs_per_worker: int = 8
    run_minutes: int = 60
    requests_per_run: int = 5  # to fellow agents
    tasks_per_plan: int = 30
    task_chars: int = 20_000
    check_output_chars: int = 20_000
    variables: int = 100  # secrets among them, in a workspace and in each project
    variable_chars: int = 8_000
    instruction_chars: int = 8_000
    command_chars: int = 2_000  # an agent's, or a check
    setup_chars: int = 20_000
    checks: int = 20
    revisions: int = 20  # the most that a project may allow
    test_seconds: int = 60  # of an agent's Test

    chat_idle_seconds: int = 600  # without a message, or an answer to a request for permission
    seed_chars: int = 2_000
    resumed_chars: int = 40_000  # of the transcript, for an agent without its own saved session
    saved_session_bytes: int = 10 * 1024 * 1024  # compressed
    saved_session_days: int = 30

    workflow_bytes: int = 100_000  # of a file, and as many characters with its aliases expanded
    workflow_depth: int = 10
    workflow_nodes: int = 50
    workflow_inputs: int = 20
    workflow_recalled: int = 50  # memories, for one node
    workflow_input_chars: int = 4_000
    workflows_per_project: int = 100
    workflows_per_run: int = 3  # that its agent may start

    memory_chars: int = 1_000
    memories_per_scope: int = 500
    briefing_memory_chars: int = 6_000
    briefing_context_chars: int = 2_000
    briefing_matches: int = 8
    history_per_search: int = 500  # summaries and chat, which no other limit bounds
    evidence_chars: int = 1_000
    verdicts_per_call: int = 200
    review_chars: int = 20_000
    notebook_chars: int = 6_000
    note_chars: int = 200_000
    notes_per_workspace: int = 20_000
    vault_files: int = 50_000  # and folders, in an imported zip
    vault_bytes: int = 200 * 1024 * 1024  # of its Markdown, unpacked
    front_matter_chars: int = 10_000
    links_per_note: int = 5_000  # and as many tags and mentions; later ones are only text
    waiting_note_changes: int = 200  # in a workspace
    briefing_notes_chars: int = 3_000
    decision_chars: int = 750  # with its number and title, it must fit a memory
    decision_background_chars: int = 4_000  # its context, and its rationale
    proposed_decisions: int = 200
    context_field_chars: int = 600

    outbound_seconds: int = 15  # for a whole call to a webhook or a provider
    outbound_bytes: int = 1024 * 1024  # of its answer

    github_pages: int = 20  # of one list, with 100 items each
    github_page_bytes: int = 16 * 1024 * 1024
    github_write_seconds: int = 1  # between two writes, as GitHub asks
    github_comment_seconds: int = 10  # before a panel is written: GitHub allows 500 writes an hour

    fetch_seconds: int = 120
    fetch_bytes: int = 500 * 1024 * 1024
    repository_commits: int = 100  # searched for what left before the first read
    repository_paths: int = 50_000
    repository_files: int = 200  # of one sort, such as package.json
    repository_file_bytes: int = 512 * 1024
    repository_file_lines: int = 5_000  # of an instruction file or a README
    repository_statements: int = 2_000  # read, of which the next two say how many are captured
    statements_per_file: int = 200
    statements_per_readme: int = 15

    checkout_seconds: int = 600  # for each fetch, clone or push of a managed run
    checkout_bytes: int = 2048 * 1024 * 1024
    taken_bytes: int = 50 * 1024 * 1024  # of the new files and commits in one push, unpacked
    diff_chars: int = 400_000
    diff_files: int = 3_000
