from collections.abc import AsyncIterator, Iterator
from itertools import islice

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.encoding import force_bytes
from django.utils.http import content_disposition_header

PIECES_AT_ONCE = 200


def download(
    request: HttpRequest, pieces: Iterator[str | bytes], *, name: str, content_type: str
) -> StreamingHttpResponse:
    """A file that is made as it is sent. Under ASGI, Django would read a plain iterator whole."""

    def next_chunk() -> bytes:
        try:
            return b"".join(map(force_bytes, islice(pieces, PIECES_AT_ONCE)))
        finally:
            close_old_connections()  # so that a slow reader holds none of PostgreSQL's pool

    async def in_turns() -> AsyncIterator[bytes]:
        while chunk := await sync_to_async(next_chunk)():
            yield chunk

    content = in_turns() if isinstance(request, ASGIRequest) else pieces
    response = StreamingHttpResponse(content, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
