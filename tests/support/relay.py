"""Stands between a client and a loopback server, to record requests and to spoil replies."""

from contextlib import contextmanager

import urllib3
from werkzeug.wrappers import Request, Response

from tests.support.loopback import serving

_HOP_BY_HOP = {"connection", "content-encoding", "transfer-encoding", "date", "server"}


class Relay:
    def __init__(self, target):
        self.url = None
        self.requests = []
        self.intercept = lambda request, forward: None
        """May give a Response in place of the server's. `forward()` sends the request on."""
        self._target = target
        self._pool = urllib3.PoolManager(retries=False)

    def operations(self):
        """The names of the AWS calls so far."""
        return [each.headers["X-Amz-Target"].rpartition(".")[2] for each in self.requests]

    def __call__(self, environ, start_response):
        request = Request(environ)
        request.get_data()
        self.requests.append(request)
        response = self.intercept(request, lambda: self._forward(request))
        return (response or self._forward(request))(environ, start_response)

    def _forward(self, request):
        kept = _HOP_BY_HOP - {"content-encoding"} | {"accept-encoding", "expect"}
        reply = self._pool.request(
            request.method,
            self._target + request.environ["REQUEST_URI"],
            body=request.data or None,
            headers={k: v for k, v in request.headers if k.lower() not in kept},
        )
        headers = {k: v for k, v in reply.headers.items() if k.lower() not in _HOP_BY_HOP}
        return Response(reply.data, reply.status, headers)


@contextmanager
def relaying(target):
    relay = Relay(target)
    with serving(relay) as relay.url:
        yield relay
