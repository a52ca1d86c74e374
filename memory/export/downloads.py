from django.http import HttpRequest, StreamingHttpResponse

from memory.export.document import Export, as_json
from memory.export.markdown import as_markdown
from workspaces.errors import NotFound
from workspaces.web.streaming import download

FORMATS = {
    "md": (as_markdown, "text/markdown; charset=utf-8"),
    "json": (as_json, "application/json"),
}


def download_export(request: HttpRequest, export: Export, *, format: str) -> StreamingHttpResponse:
    if format not in FORMATS:
        raise NotFound("Memory exports as md or json.")
    draw, content_type = FORMATS[format]
    place = str(export.project or export.workspace.slug).replace("/", "-")
    name = f"memory-{place}.{format}"
    return download(request, draw(export), name=name, content_type=content_type)
