"""An MCP server that behaves as Index does, to be called through the real client."""

import json
import uuid

from werkzeug.wrappers import Request, Response

KEY = "index-key-0123456789"
_PAGE_SIZE = 2


class IndexServer:
    def __init__(self):
        self.url = None
        self.premises, self.intents = [], []
        self.calls = []
        """The name and the arguments of every tool call."""
        self.keys_seen = []
        self.as_events = False
        self.instead = {}
        """By tool: a Response, a reply, or a function of the arguments that gives one."""

    def called(self, tool):
        return [arguments for name, arguments in self.calls if name == tool]

    def add_intent(self, description, created_at="2026-03-01T00:00:00Z"):
        self.intents.append(
            {"id": str(uuid.uuid4()), "description": description, "createdAt": created_at}
        )

    def __call__(self, environ, start_response):
        return self._respond(Request(environ))(environ, start_response)

    def _respond(self, request):
        self.keys_seen.append(request.headers.get("x-api-key"))
        if self.keys_seen[-1] != KEY:
            return Response("Unauthorized", 401)
        if request.method != "POST":
            return Response(status=405)
        message = request.get_json()
        if "id" not in message:
            return Response(status=202)
        result = self._result(message["method"], message.get("params", {}))
        if isinstance(result, Response):
            return result
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        body = json.dumps(
            {"jsonrpc": "2.0", "id": message["id"], **({"result": result} if result else unknown)}
        )
        if self.as_events:
            return Response(f"event: message\ndata: {body}\n\n", content_type="text/event-stream")
        return Response(body, content_type="application/json")

    def _result(self, method, params):
        if method == "initialize":
            info = {"name": "index", "version": "1"}
            return {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": info,
            }
        if method != "tools/call":
            return None
        self.calls.append((params["name"], params["arguments"]))
        reply = self.instead.get(params["name"]) or getattr(self, params["name"])
        if not isinstance(reply, Response | dict):
            reply = reply(params["arguments"])
        if isinstance(reply, Response):
            return reply
        return {"content": [{"type": "text", "text": json.dumps(reply)}]}

    def read_premises(self, arguments):
        shown = [
            p for p in self.premises if arguments.get("includeRetracted") or p["status"] == "ACTIVE"
        ]
        return _page("premises", shown, arguments)

    def read_intents(self, arguments):
        return _page("intents", self.intents, arguments)

    def create_premise(self, arguments):
        self.premises.append(
            {"id": str(uuid.uuid4()), "text": arguments["text"], "status": "ACTIVE"}
        )
        return _success(id=self.premises[-1]["id"])

    def create_intent(self, arguments):
        if not arguments.get("autoApprove"):
            return _success(proposed=True)
        self.add_intent(f"Seeks: {arguments['description'].lower()}")
        return _success(created=True, intents=[{"description": self.intents[-1]["description"]}])

    def delete_intent(self, arguments):
        self.intents = [each for each in self.intents if each["id"] != arguments["intentId"]]
        return _success(message="Archived.")


def _page(field, items, arguments):
    start = (arguments.get("page", 1) - 1) * _PAGE_SIZE
    shown = {field: items[start : start + _PAGE_SIZE]}
    return _success(**shown, totalCount=len(items), totalPages=-(-len(items) // _PAGE_SIZE))


def _success(**data):
    return {"success": True, "data": data}
