"""The secret screen never raises, and what it has masked it neither changes nor refuses."""

import json
from itertools import pairwise

from fuzz.target import of_text
from sessions.transcripts.cleaning import clean_entry_text, clean_label
from tests.workspaces import test_secrets as samples
from workspaces.text.secrets import describe_secret, find_secrets, mask_and_cut, mask_secrets

SEEDS = [
    *(text.replace("§", value) for cases in samples.IN_CONTEXT.values() for text, value in cases),
    *(token for _, token in samples.TOKENS),
    *samples.HARMLESS,
]
WORDS = [
    *samples.FRAGMENTS,
    *("secret", "pwd", "auth", "credentials", "_KEY", "--password", "mysql -p", "sshpass -p "),
    *(" login ", "IDENTIFIED BY '", "Authorization: Basic ", "/api/webhooks/1/", "/join/", "%20"),
    *("[masked: ", "\x1b[31m", "\\u001b[0m", "\\t", '\\"', "${", "<a>", "</", " => ", "eyJ", "…"),
]


def check(text: str) -> None:
    findings = find_secrets(text)
    assert all(0 <= each.start < each.end <= len(text) for each in findings)
    assert all(first.end <= second.start for first, second in pairwise(findings))

    masked = mask_secrets(text)
    assert describe_secret(masked) is None, masked

    for limit in (len(text) // 2, len(text)):
        cut = mask_and_cut(text, limit=limit)
        assert len(cut) <= limit
        assert describe_secret(cut) is None, cut

    label = clean_label(text, limit=200)
    assert clean_label(label, limit=200) == label

    call = json.dumps({"command": text, "password": text[-30:]})
    for limit in (len(call) // 2, 64_000):
        clean = clean_entry_text(kind="tool_call", text=call, limit=limit)
        assert len(clean) <= limit
        assert clean_entry_text(kind="tool_call", text=clean, limit=limit) == clean


TARGET = of_text(seeds=SEEDS, words=WORDS, check=check, read=mask_secrets)
