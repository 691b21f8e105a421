"""moto as a server. It is not thread-safe, so it takes one request at a time."""

import threading

from moto.dynamodb.models.dynamo_type import Item
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

from tests.support.loopback import serving

# moto copies the whole table for each action of a transaction. Mindprint only puts and deletes
# whole items, so the copies can share them.
Item.__deepcopy__ = lambda self, memo: self


def serving_moto():
    moto, lock = DomainDispatcherApplication(create_backend_app), threading.Lock()

    def one_at_a_time(environ, start_response):
        with lock:
            return list(moto(environ, start_response))

    return serving(one_at_a_time)
