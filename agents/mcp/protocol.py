"""Hands one HTTP request to the MCP SDK, which runs stateless and answers in JSON.

The SDK is called from inside a Django view. So a tool runs in the request's own thread, on its
database connection, and there is no session manager to keep alive between requests.
"""

from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import mcp_types as types
from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError

from agents.mcp.tools.shape import Tool
from workspaces.errors import Refusal

INSTRUCTIONS = (
    "Watchkeep holds the team's memory of this project. Use recall before unfamiliar work, and "
    "remember when you learn something that the next agent would need. Use "
    "propose_decision for a choice that later work should keep to, and search_notes for the "
    "team's standards and runbooks."
)


def _described(name: str, tool: Tool) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema={
            "type": "object",
            "properties": tool.properties,
            "required": [*tool.required],
        },
        annotations=types.ToolAnnotations(
            read_only_hint=tool.reads_only, destructive_hint=tool.replaces, open_world_hint=False
        ),
    )


def answer(
    request: HttpRequest, *, tools: Mapping[str, Tool], call: Callable[[str, dict[str, Any]], str]
) -> HttpResponse:
    async def list_tools(
        context: Any, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        if params and params.cursor:
            raise MCPError(types.INVALID_PARAMS, "Unknown cursor. The tools come in one page.")
        return types.ListToolsResult(tools=[_described(*each) for each in tools.items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools:
            raise MCPError(
                types.INVALID_PARAMS, f"Unknown tool. The tools are: {', '.join(tools)}."
            )
        try:
            text, is_error = await sync_to_async(call)(params.name, params.arguments or {}), False
        except Refusal as refusal:
            text, is_error = refusal.message, True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    server = Server(
        "watchkeep",
        version="1",
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    return async_to_sync(_exchange)(server, request, request.body)


async def _exchange(server: Server[Any], request: HttpRequest, body: bytes) -> HttpResponse:
    response, unread = HttpResponse(), [{"type": "http.request", "body": body}]
    headers = {name.lower(): value for name, value in request.headers.items()}
    headers["accept"] = "application/json, text/event-stream"  # the answer is JSON for anyone
    scope = {
        "type": "http",
        "method": "POST",
        "path": request.path,
        "query_string": b"",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }

    async def receive() -> dict[str, Any]:
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message: MutableMapping[str, Any]) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", ()):
            response[name.decode()] = value.decode()
        response.write(message.get("body", b""))

    manager = StreamableHTTPSessionManager(
        server,
        json_response=True,
        stateless=True,
        max_request_body_size=settings.LIMITS.request_bytes,
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return response
