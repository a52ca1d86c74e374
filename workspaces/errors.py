"""Refusals. An action raises one, and each door (page, API, command) shows it in its own way."""


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, *, code: str = "", field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.field = field


class Invalid(Refusal):
    """The input is wrong."""


class Forbidden(Refusal):
    """The actor can see the thing, but may not do this. The message names what is needed."""

    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Missing, or hidden from the actor: the two must look alike."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    """The input is fine, but the present state does not allow it."""

    status = 409
    code = "conflict"


class Gone(Refusal):
    status = 410
    code = "deleted"


class TooLarge(Refusal):
    status = 413
    code = "too_large"

    def __init__(self, *, limit: int) -> None:
        super().__init__(f"The request body is too large. The limit is {limit // 2**20} MB.")


class Unavailable(Refusal):
    status = 503
    code = "database_unavailable"

    def __init__(self) -> None:
        super().__init__(
            "The database is busy, full, read-only or away, so this request was most likely "
            "not stored. Try again; the server's log has the cause."
        )
