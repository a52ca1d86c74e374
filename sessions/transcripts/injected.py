"""Takes out what Watchkeep's hook told an agent, which comes back in the agent's transcript.

A briefing is stored once, with its access rule. As an entry it would show to all who may read the
session, and might pass for the person's own words.
"""

import re

# Gemini CLI escapes the angle brackets of what a hook gives it.
_OPENING = "(?:<watchkeep>|&lt;watchkeep&gt;)"
_CLOSING = "(?:</watchkeep>|&lt;/watchkeep&gt;)"
_INSIDE = f"(?:(?!{_OPENING}|{_CLOSING}).|(?!))*+"

# The words with which a harness, or our reader of it, introduces what a hook said.
_LEAD = r"""
    (?: (?<![\w:-]) [\w:-]{1,100}+ [ ] hook [ ]
        (?: feedback | error | additional[ ]context | stopped[ ]continuation
          | blocking[ ]error [^\n<]{0,500}? | blocked[ ]the[ ]agent )
      | \b \w{1,40}+ [ ] operation[ ]blocked[ ]by[ ]hook
      | (?: Command | Tool[ ]call ) [ ]blocked[ ]by[ ] \w+ [ ]hook
      | (?: Tool | Agent ) [ ]execution[ ] (?: blocked | stopped ) (?: [ ]by[ ]hook )?
    ) : \s{0,9}+ (?: -[ ] )? (?: \[ [^\n\]]{0,500} \]:[ ] )?
"""
_TAG = "(?:hook_context|hook_prompt|system-reminder)"
# Behind a harness's own words, a missing end means that the harness cut the text short.
_INJECTED = rf"""(?sx)
    (?P<tag> <{_TAG} [^<>]{{0,500}}> \s{{0,9}} )? (?P<lead> {_LEAD} )?
    {_OPENING} {_INSIDE} (?: {_CLOSING} | (?(lead) | (?(tag) | (?!) ) ) )
    (?(tag) (?: \s* </{_TAG}> )? )
"""


def without_injected(text: str) -> str:
    if "<watchkeep>" not in text and "&lt;watchkeep&gt;" not in text:
        return text
    rest, count = re.subn(_INJECTED, "", text)
    return rest.strip() if count else text
