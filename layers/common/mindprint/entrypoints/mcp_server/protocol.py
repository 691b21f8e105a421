"""Puts the tools on the MCP SDK's server.

The low-level server is used so that arguments are checked by the routes' own models, and errors
read as they do everywhere else.
"""

import asyncio
import logging
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel

from mindprint import __version__
from mindprint.entrypoints.mcp_server.descriptions import (
    FIELDS,
    INSTRUCTIONS,
    READ_HISTORY,
    TO_OBSERVE,
)
from mindprint.entrypoints.mcp_server.tools import Tool, Toolbox
from mindprint.errors import MindprintError, NotFound, loggable
from mindprint.memory.validation import parse

_log = logging.getLogger(__name__)
Schema = dict[str, Any]
# Those that Gemini takes too. Arguments are still checked against the whole model.
_KEYWORDS = """type description enum default properties required items minimum maximum minItems
    maxItems minLength maxLength""".split()
_PROMPT = types.Prompt(
    name="read_history",
    description="Read my imported history closely, so that Mindprint knows me better.",
)


def build_server(toolbox: Toolbox) -> Server[Any]:
    listed = [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=input_schema(tool.arguments),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.is_read_only, open_world_hint=False
            ),
        )
        for name, tool in toolbox.tools.items()
    ]

    async def list_tools(
        _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # In a thread, so that a tool which waits for a model holds up no other request.
        return await asyncio.to_thread(_result_of, toolbox.tools, call)

    return Server(
        "mindprint",
        version=__version__,
        instructions=INSTRUCTIONS + (TO_OBSERVE if "observe" in toolbox.tools else ""),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


async def _list_prompts(*_: object) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[_PROMPT])


async def _get_prompt(_: object, wanted: types.GetPromptRequestParams) -> types.GetPromptResult:
    if wanted.name != _PROMPT.name:
        raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_PROMPT.name}.")
    text = types.TextContent(type="text", text=READ_HISTORY)
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text)])


async def serve_stdio(server: Server[Any]) -> None:
    """Until the client closes standard input."""
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _result_of(tools: dict[str, Tool], call: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        if (tool := tools.get(call.name)) is None:
            raise NotFound(f"There is no such tool. The tools are {', '.join(tools)}.")
        # Models fill in null for arguments that they mean to leave out.
        given = {name: value for name, value in (call.arguments or {}).items() if value is not None}
        reply = tool.run(parse(tool.arguments, given))
    except MindprintError as error:
        return _failure(f"{error.code}: {error}")
    except Exception as error:
        _log.error("A tool failed. %s", loggable(error))
        return _failure("failed: Mindprint met a fault of its own. Its log names the place.")
    text = types.TextContent(type="text", text=reply.text)
    return types.CallToolResult(content=[text], structured_content=reply.data)


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=message)], is_error=True
    )


def input_schema(arguments: type[BaseModel]) -> Schema:
    """Plain JSON Schema, since several clients follow neither `$ref` nor `anyOf`."""
    whole = arguments.model_json_schema()
    whole.pop("description", None)
    return {"properties": {}} | _plain(whole, whole.get("$defs", {}), "")


def _plain(schema: Schema, definitions: dict[str, Schema], path: str) -> Schema:
    plain = {key: value for key, value in schema.items() if key in _KEYWORDS and value is not None}
    if reference := schema.get("$ref"):
        defined = dict(definitions[reference.rpartition("/")[2]])
        defined.pop("description", None)
        return _plain(defined | plain, definitions, path)
    if kinds := [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]:
        if len(kinds) == 1:
            return _plain(kinds[0] | plain, definitions, path)
        plain["anyOf"] = [_plain(each, definitions, path) for each in kinds]
    if "const" in schema:
        plain["enum"] = [schema["const"]]
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions, path)
    for name, inner in schema.get("properties", {}).items():
        place = f"{path}.{name}".removeprefix(".")
        hint = {"description": FIELDS[place]} if place in FIELDS else {}
        plain["properties"] = plain["properties"] | {name: _plain(inner, definitions, place) | hint}
    return plain
