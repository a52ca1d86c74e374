"""What a secret looks like, and what only looks like one.

A secret gives itself away by its shape (`ghp_…`) or by its context (`password=…`). No pattern runs
over a whole text: shapes are tried on long words only, and contexts only where a substring search
finds their anchor. Patterns compile at first use, so a hook pays for the few that its text needs.

To stay linear, a pattern that reads far must either match, so that the search resumes behind it,
or stop where its next match could start.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

Hit = tuple[int, int, str]  # start, end, rule

# Stands where a secret was. No rule reads across it or takes it for part of a value.
BLANK = "\0"

_compiled = cache(re.compile)


def scan(text: str) -> Iterator[Hit]:
    """Yield every secret in an ASCII text, in no order and perhaps overlapping."""
    yield from _scan_long_words(text)
    lowered = text.lower()
    for anchor, rule in _RULES_BY_ANCHOR:
        if anchor in lowered:
            yield from rule.scan(text, lowered=lowered, anchor=anchor)


# Telling values apart

_VARIABLE = r"""(?x)
    \$ (?: [A-Z_][A-Z0-9_]* | [a-z_][A-Za-z_]*\d? | \d ) (?: $ | [$:/.\[\\-] )
  | .*? (?: [$\#]\{ | \$\( [a-z] | \{\{ | \{ [\w.\[\]]* \} | <[\w .-]+> )
  | %\w+%$ | %[(sv] | <.*>$ | \[.*\]$ | @\w+@$ | __\w+__$
"""
_FILLER = r"(?i)\.\.\.|\*\*\*|xxxx|example|placeholder|redacted|change[_-]?(?:me|this)"
_LOCATION = r"""(?x)
    [a-z]+:// | arn: | [A-Za-z]:\\ | (?:~|\.\.?)/
  | (?:/[A-Z]?)?[a-z_.-]{3,}/[\w./-]*$ | [\w-]+\.(?:json|pem|key|txt|ya?ml|env)$
"""
_JARGON = r"""(?x)
    (?i: 1password | oauth2 | auth0 | argon2(?:id)? | pbkdf2 | ed25519 ) (?:[/-][A-Za-z]+)*
  | [A-Z]{2,5}-\d{1,5} | \d{4}-\d\d-\d\d (?:T[\d:.+Z-]+)?  # a task's key, a date
"""
_HASH = r"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:0x)?[0-9a-f]{7,})\b"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"

# A value made of words, one of them among these, talks about a secret and is not one.
_STAND_IN_WORDS = r"""(?xi)
    pass(?:word|wd|phrase)? | pwd? | secrets? | tokens? | key | credentials?
  | flag | option | your | here | dummy | fake | test | sample | todo | hidden | masked | vault
  | none | null | nil | undefined | true | false | empty | required | optional | str(?:ing)?
  | bytearray
"""


def _is_placeholder(value: str) -> bool:
    return bool(_compiled(_VARIABLE).match(value) or _compiled(_FILLER).search(value))


def _is_stand_in(value: str) -> bool:
    """Whether a value is like `your-api-key`, `newPassword2` or `Enter a password.`"""
    if _compiled(r"[^A-Za-z\d _.,:?'-]|\d\d|\d[A-Za-z]").search(value):
        return False
    return any(map(_compiled(_STAND_IN_WORDS).fullmatch, _compiled(_PIECE).findall(value)))


def _is_expression(value: str) -> bool:
    """Whether an unquoted value is like `get_token(`, `self.oauth2`, `*args` or `uint64`."""
    pattern = r"""(?x)
        [-*&!@:+~]* (?: [(\[{] | [A-Za-z_][\w.:?]* (?: [(\[<] | -> ) )
      | [-*&!@:]* _*+ [A-Za-z]++ \d{0,3}
        (?: (?:[._]|::|[?!]\.|(?!))++ [A-Za-z]++ \d{0,3} |(?!))++ _* $
      | (?i: u?int | bytes | base | sha | utf-? | oauth | [a-z]{1,2} ) \d{1,3} $
      | [A-Za-z_][\w.]* (?: Key | Token | Secret | Types? ) $
      | [A-Za-z_][\w.]*+ \)++ [:.]
      | (?: null | true | false | ![01] ) \W
    """
    return _compiled(pattern).match(value) is not None


def _is_random(value: str) -> bool:
    """Whether a value changes between capitals, small letters and digits too often to be words."""
    pieces = _compiled(_PIECE).findall(value)
    return sum(map(len, pieces)) < 3 * len(pieces)


def _is_password(value: str) -> bool:
    """Judge a value that is certainly a literal, where even a plain word can be the secret."""
    return (
        len(value) >= 4
        and any(map(str.isalnum, value))
        and not _is_placeholder(value)
        and not _is_stand_in(value)
        and not _compiled(_LOCATION).match(value)
        and not _compiled(_JARGON).fullmatch(value)
    )


def _is_unlike_a_word(value: str) -> bool:
    """Judge a value that could as well be the next word of a sentence or a name in code."""
    if len(value) < 6 or " " in value or not any(map(str.isalpha, value)):
        return False
    mixed = _compiled(r"\d|[A-Za-z][!@#$%^&*]+[A-Za-z]").search(value)
    return bool(mixed or (len(value) >= 12 and _is_random(value))) and _is_password(value)


# Secrets known by their shape

# Every shape runs on to the end of its word, so the lengths are only lower bounds.
_TOKEN_SHAPES = {
    "Watchkeep token": r"wk_[A-Za-z0-9]{40}",
    "Watchkeep invitation": r"(?<=/join/)(?:wk_)?[A-Za-z0-9]{40}",
    "1Password token": r"ops_eyJ[\w+/]{40,}",
    "age key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "Anthropic key": r"sk-ant-[\w-]{20}",
    "Atlassian token": r"ATATT3[\w=-]{40,}",
    "AWS key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|ABSK[\w+/]{100,}",
    "Databricks token": r"dapi[0-9a-f]{32}",
    "DigitalOcean token": r"do[opr]_v1_[0-9a-f]{64}",
    "Docker token": r"dckr_[op]at_[\w-]{20}",
    "Doppler token": r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?\w{40}",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{22}",
    "GitLab token": r"gl(?:pat|ptt|dt|rt|cbt|oas|agent)-[\w-]{20,}(?:\.\w\w\.\w+)?",
    "Google key": r"AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{20,}[\w-]",
    "Grafana token": r"glsa_\w{32}|glc_[\w+/]{32,}",
    "Groq key": r"gsk_[A-Za-z0-9]{40}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30}",
    "JWT": r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*(?:\.[\w-]+\.[\w-]+)?",
    "Linear key": r"lin_(?:api|oauth)_[A-Za-z0-9]{32}",
    "Notion token": r"ntn_[A-Za-z0-9]{40}",
    "npm token": r"npm_[A-Za-z0-9]{36}",
    "OpenRouter key": r"sk-or-v1-[0-9a-f]{32}",
    "OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{20}|[A-Za-z0-9]{20})",
    "Perplexity key": r"pplx-[A-Za-z0-9]{40}",
    "PyPI token": r"pypi-AgE[\w-]{30}",
    "SendGrid key": r"SG\.[\w-]{16,32}\.[\w-]{16}",
    "Sentry token": r"sntry[su]_[\w+/=]{40,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "Slack token": r"(?:xox[abeprs]|xapp)-\d[\w-]{14}",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[\w+/]{24,}",
    "Supabase key": r"sbp_[0-9a-f]{40}|sb_secret_[\w-]{20}",
    "Tailscale key": r"tskey-[a-z]{3,10}-[\w-]{20}",
    "Telegram token": r"(?<=\d{5}:)AA[\w-]{33}",
    "Vault token": r"hv[sbr]\.[\w-]{24}",
    "xAI key": r"xai-[A-Za-z0-9]{40}",
}
_TOKEN_NAMES = tuple(_TOKEN_SHAPES)
_TOKEN = (
    r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{2}))"
    rf"(?:{'|'.join(f'({shape})' for shape in _TOKEN_SHAPES.values())})[\w-]*"
)

_RANDOM_STRING = "long random string"
_BASE64 = r"[\w+/-]{32,}={0,2}"
_FOLDER = r"(?:^|/)[A-Z]?[a-z_-]{3,}+/"
_PUBLIC_PREFIX = r"""(?x)
    (?: sha\d+ | md5 | (?:srv|mcp)?toolu | msg | req | resp | call | chatcmpl | rs | fc | ctc | ws
      | run | thread | asst | file | ses | session | prt | evt | pk_live | pk_test ) [_-]
  | AAAA[BCE]  # an SSH public key
"""
_PUBLIC_LABEL = r"""(?x)
    (?: (?i: sha-?\d+ | \bh1 | base64 | hash | digest | checksum | integrity | etag | fingerprint
           | public[_-]?key | (?<![a-z])id ) | [a-z]I[dD] ) [\\"':=,\ ]{1,8} $
"""

# Finding a row of x's in a translated copy is many times faster than matching a character class.
_WORDS_AS_X = b"".join(
    b"x" if byte.isalnum() or byte in b"_+/=.-" else b" " for byte in map(int.to_bytes, range(256))
)
_SHORTEST_WORD = b"x" * 20
# Names and paths seldom have a digit, or a capital with no more than one small letter behind it.
_UNLIKE_A_NAME = r"[0-9]|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{16}|[a-z]{20}"


def _long_words(text: str) -> Iterator[tuple[int, int]]:
    words = text.encode().translate(_WORDS_AS_X) + b" "
    end = 0
    while (start := words.find(_SHORTEST_WORD, end)) >= 0:
        end = words.find(b" ", start)
        yield start, end


def _scan_long_words(text: str) -> Iterator[Hit]:
    for start, end in _long_words(text):
        if not _compiled(_UNLIKE_A_NAME).search(text, start, end):
            continue
        tokens = [
            (*token.span(), _TOKEN_NAMES[token.lastindex - 1])
            for token in _compiled(_TOKEN).finditer(text, start, end)
            if token.lastindex and not _is_sample(token[0])
        ]
        yield from tokens or (
            (*run.span(), _RANDOM_STRING)
            for run in _compiled(_BASE64).finditer(text, start, end)
            if _is_random_secret(run)
        )


def _is_sample(token: str) -> bool:
    """Whether a token is from a manual: `ghp_xxxxxxxx…`, `AKIA…EXAMPLE`, `sk-ant-your-key-here`."""
    return _compiled(r"(?i:x{12}|example|[_-]your[_-])").search(token) is not None


def _is_random_secret(run: re.Match[str]) -> bool:
    value = run[0]
    before = run.string[max(run.start() - 24, 0) : run.start()]
    if "/" in value and (before.endswith(".") or _compiled(_FOLDER).search(value)):
        return False
    without_hashes = _compiled(_HASH, re.IGNORECASE).sub("", value.replace("_", "-"))
    return (
        _compiled(r"[A-Za-z0-9+/]{14}").search(without_hashes) is not None
        and _is_random(without_hashes)
        and not _compiled(_PUBLIC_PREFIX).match(value)
        and not _compiled(_PUBLIC_LABEL).search(before)
    )


# Secrets known by their context


class _ContextRule:
    """A pattern to try wherever an anchor starts. The last group that it matches is the value."""

    def __init__(
        self,
        name: str,
        anchors: tuple[str, ...],
        pattern: str,
        is_secret: Callable[[re.Match[str]], bool] = lambda match: _is_password(match["value"]),
    ) -> None:
        self.name, self.anchors, self.is_secret = name, anchors, is_secret
        self.pattern = f"(?ix){pattern}"

    def scan(self, text: str, *, lowered: str, anchor: str) -> Iterator[Hit]:
        regex = _compiled(self.pattern)
        position = 0
        while (position := lowered.find(anchor, position)) >= 0:
            match = regex.match(text, position)
            if match and match.lastgroup and self.is_secret(match):
                yield *match.span(match.lastgroup), self.name
            position = match.end() if match else position + 1


# Between two lines of a key there may be line numbers, quotes or the marks of a diff.
_PRIVATE_KEY = r"""
    (?P<value>
        -----BEGIN [A-Z0-9\ ]{1,20} PRIVATE\ KEY (?:\ BLOCK)? -----
        (?: [^a-z\0]{0,40}+ (?:Proc-Type|DEK-Info|Version|Comment): [^\n\0]{0,80}+ |(?!)){0,4}+
        (?: [^a-z\0]{0,40}+ [a-z0-9+/=]{12,}+ | \s++ [a-z0-9+/=]++ (?=\s++-----END) |(?!))++
        (?: (?: (?!-----) [^\0] |(?!))*+ -----END [A-Z0-9\ ]{1,40} -----
          | \r?\n [^a-z\0]{0,40}+ [a-z0-9+/=]++ (?![ ]\w) )?
    )
"""

_NOUN = r"""
    (?P<noun> pass (?:word|wd|phrase)? | pwd | secret | token | key | auth | credentials? )
    (?: \d | [_-]? (?:base|value|prod|production|staging|live|dev) )? \b
"""
_OPERATOR = r"""
    (?: \\{0,7}["'] \]? | [`*]{1,2} )? [ \t]{0,40}+
    (?: : [ ]? &? (?:str|string|SecretStr) [ ]? = | := | => | \?= | ={1,3} | :(?!:) [-*]{0,2} )
    [ \t]{0,40}+
  | > (?= [^<>\n]{1,200}+ </ )  # an XML element
"""
_VERB = r"""
    (?: [ ] (?:for|of|on|to) (?: [ ] [\w.@-]{1,40}+ ){1,3}? )? [ ] (?:is|was|to) (?:[ ]now)? :? [ ]
"""
# The value is only looked ahead at, so that it is searched too: this quote may be a closing one.
_QUOTED_VALUE = r"""
    [bru]? (?P<quote> (?P<escape> \\{0,7} ) ["'`] ) (?! [,)] | \.\w+\( )
    (?= (?P<quoted>
        (?: (?P=escape) \\ (?P=quote) | (?!(?P=quote)) (?: \\[^\n\0] | [^\\\n\0] ) |(?!)){1,4096}+
    ) )
"""
_BARE_VALUE = r"""
    (?! \$\{ )
    (?P<bare> (?:
        [^\s\0"'`\\,;&<.)\]}?]
      | [,;&] (?=\w) (?! [\w.-]{1,40}+ [=:] )  # unless the next setting starts here
      | < (?!/)
      | [.)\]}?]++ (?= [^\s\0"'`\\,;] )        # unless it closes a sentence or a call
    |(?!))++ )
"""
_ASSIGNMENT = (
    f"{_NOUN} (?P<link> {_OPERATOR} | {_VERB} | [ ] ) (?: {_QUOTED_VALUE} | {_BARE_VALUE} )"
)

_MESSAGE = r"[^a-z0-9](?!.*\d\d)"  # a quoted text that is for people: "Must be 8 or longer"
_LETTERS_BUT_NO_WORDS = r"[a-z]{16,}|(?=.*[a-z][A-Z]{2})[A-Za-z]{12,}"
_ACCOUNT_KEY_NAME = r"""(?xi)
    (?: api | access | secret | private | auth | signing | encryption | master | account | license
      | client | app | service | subscription ) [_.\ -]? $
"""
_PUBLIC_KEY_NAME = r"(?i)(?:public|publishable|cache|idempotency|primary|foreign|sort|gpg)_$"


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """Weigh a value against its name: the surer the name, the plainer the value may be."""
    value = match["quoted"] or match["bare"]
    noun, link = match["noun"].lower(), match["link"]
    before = match.string[max(match.start() - 40, 0) : match.start()]
    if noun == "key" and not _names_a_secret_key(before, is_constant=match["noun"].isupper()):
        return False
    if noun == "pass" and (before[-1:].isalpha() or _is_prose(link)):
        return False
    if match["noun"] == "PASS" and link == ": " and not before.endswith("_"):
        return False  # a test's result
    if link == ":" and _compiled(r"://[\w.-]*$").search(before):
        return False  # a user in a URL, whose password has its own rule
    if match["bare"] and _is_expression(value):
        return False

    is_flag = link in ("=", " ") and _compiled(r"--[\w-]*$").search(before) is not None
    is_password = noun.startswith(("pass", "pwd", "secret"))
    if _is_prose(link) and not is_flag:
        return (
            (is_password or len(value) >= 16)
            and _is_unlike_a_word(value)
            and not _compiled(r"[A-Za-z]*\d+[A-Za-z]*-[a-z]+").fullmatch(value)  # "32-byte"
            and not (link == " " and _compiled(_HASH).fullmatch(value))
        )
    if not is_password:
        if _compiled(_LETTERS_BUT_NO_WORDS).fullmatch(value):
            return _is_password(value) and (
                _is_random(value) or _is_literal(match, is_flag=is_flag)
            )
        return len(value) >= 8 and _is_unlike_a_word(value)
    is_sure_name = noun not in ("pass", "pwd") or before.endswith("_")
    if is_sure_name and _is_literal(match, is_flag=is_flag):
        return _is_password(value)
    return _is_unlike_a_word(value) or (len(value) >= 6 and value.isdigit())


def _is_prose(link: str) -> bool:
    return link == " " or link.startswith((" is", " was", " to", " for", " of", " on"))


def _is_literal(match: re.Match[str], *, is_flag: bool) -> bool:
    """Whether the value is data for certain, and neither a name in code nor part of a sentence."""
    if value := match["quoted"]:
        return " " not in value or not _compiled(_MESSAGE).match(value)
    if is_flag:
        return match["link"] == "=" or not _compiled(r" [a-z]").match(match.string, match.end())
    value, link = match["bare"], match["link"]
    following = match.string[match.end() : match.end() + 1]
    if match["noun"].isupper():  # an environment variable, unless it is given another's name
        return link in ("=", ": ", ":-") and not value.isupper()
    if link == ": ":  # a line of YAML; the name of a type is shorter or has a capital
        return following in ("", "\n") and len(value) >= 8 and value.islower()
    return link == "=" and following not in (",", ")")  # a setting, not a keyword argument


def _names_a_secret_key(before: str, *, is_constant: bool) -> bool:
    """Most keys open dictionaries; `api_key` and `MAILGUN_KEY` open accounts."""
    if is_constant and before.endswith("_"):
        return not _compiled(_PUBLIC_KEY_NAME).search(before)
    return _compiled(_ACCOUNT_KEY_NAME).search(before) is not None


def _is_header_secret(match: re.Match[str]) -> bool:
    value = match["value"]
    if match["scheme"] and match["scheme"].lower() == "basic":
        return not _is_stand_in(value) and _is_random(value)
    return _is_unlike_a_word(value) and not _is_expression(value)


_CONTEXT_RULES = (
    _ContextRule("private key", ("-----begin",), _PRIVATE_KEY, lambda match: True),
    _ContextRule(
        "webhook address",
        ("hooks.slack.com/", "/api/webhooks/"),
        r"(?: hooks\.slack\.com/[a-z]+/\w+ | /api/webhooks ) /\w+/ (?P<value> [\w/-]{20,} )",
        lambda match: not _is_sample(match["value"]),
    ),
    _ContextRule(
        "password in a URL",
        ("://",),
        r"""
        :// [^\s\0:/"'\[]{0,100}+ : (?! \d+[/?\#] )
        (?P<value> [^\s\0/"'`]{1,1024} | (?: (?!://) [^\s\0@"'`] |(?!)){1,256}+ ) @ (?=[\w\[$<{/])
        """,
    ),
    _ContextRule(
        "password in a URL",
        ("://",),
        r":// (?P<value> [a-z0-9]{32,}+ ) :? @",
        lambda match: _is_unlike_a_word(match["value"]),
    ),
    _ContextRule(
        "authorization header",
        ("authorization", "bearer "),
        r"""
        (?: authorization [\\"'\]]{0,8} [ ]? [:=,] [ ]? [\\"']{0,8}
            (?: (?P<scheme> bearer | basic | token | bot | apikey ) [ ] )?
          | bearer [ ] )
        (?P<value> [\w~+/=|-]{8,}+ (?: [.:] [\w~+/=-]++ |(?!))*+ ) (?!\()
        """,
        _is_header_secret,
    ),
    _ContextRule(
        "password in a command",
        ("curl ", "mysql", "sshpass ", " login ", "identified by "),
        r"""
        (?: curl (?: [ ] [^\n\0]{0,200}? )? [ ] (?: (?-i:-u) [ ]? | --user [ =] )
                ["']? [^\s\0:]{0,100}+ : (?!//)
          | mysql [^\n\0|;&]{0,200}? [ ] (?-i:-p)
          | (?: sshpass | [ ]login (?: [ ] [^\n\0|;&]{0,200}? )? ) [ ] (?-i:-p) [ ]
          | (?: (?-i:IDENTIFIED) | (?<='[ ]) identified ) [ ] by [ ] (?=') )
        (?: \\?["'] )? (?P<value> [^\s\0"'`\\]++ )
        """,
    ),
    _ContextRule(
        "credential assignment",
        ("pass", "pwd", "secret", "token", "key", "auth", "credential"),
        _ASSIGNMENT,
        _is_assigned_secret,
    ),
)

_RULES_BY_ANCHOR = [(anchor, rule) for rule in _CONTEXT_RULES for anchor in rule.anchors]

# From the most specific to the least.
RULE_NAMES = (
    *("private key", *_TOKEN_NAMES, *(rule.name for rule in _CONTEXT_RULES)),
    *(_RANDOM_STRING, "stored secret"),  # the last is that of `masks`
)
