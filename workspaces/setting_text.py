from workspaces.errors import Invalid
from workspaces.validation import checked_text


def checked_setting(text: str, *, field: str, limit: int, what: str = "") -> str:
    """Like `checked_text`, for a field that has its own name and may be empty."""
    try:
        return checked_text(text, what=what or field, limit=limit) if text.strip() else ""
    except Invalid as refusal:
        refusal.field = field
        raise
