"""Puts the routes and the worker together on a socket."""

import socket
from dataclasses import replace

from waitress.server import create_server

from mindprint.api.operation import all_operations
from mindprint.errors import MindprintError
from mindprint.http.app import HttpApp
from mindprint.messages.inputs import MAX_CALL_BYTES
from mindprint.server.background import BackgroundWorker
from mindprint.server.wsgi import as_wsgi
from mindprint.services import Services

# A call with `wait` holds its thread for up to 25 s.
_THREADS = 48


class Server:
    def __init__(self, services: Services, host: str, port: int) -> None:
        self._worker = BackgroundWorker()
        self.services = replace(services, queue=self._worker)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            raise MindprintError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
            ) from None
        shown = f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{listener.getsockname()[1]}"
        self._server = create_server(
            as_wsgi(HttpApp(self.services, all_operations())),
            sockets=[listener],
            threads=_THREADS,
            ident="mindprint",
            # Above the routes' own limit, so that they refuse most large bodies in the usual shape.
            max_request_body_size=16 * MAX_CALL_BYTES,
        )

    def run(self) -> None:
        """Until interrupted."""
        self._worker.start(self.services)
        try:
            self._server.run()
        finally:
            self._worker.stop()
