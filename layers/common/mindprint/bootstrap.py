"""The composition root: the one place that chooses adapters.

Each is imported only if chosen, and none connects or loads a model until it is used.
"""

import socket
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mindprint.adapters.in_process import Callbacks, NoQueue
from mindprint.errors import MindprintError
from mindprint.runtime.ports.clock import system_clock
from mindprint.runtime.ports.embedder import Embedder, HabitSpace
from mindprint.runtime.ports.engine import Engine
from mindprint.runtime.ports.index import SearchIndex
from mindprint.runtime.ports.messaging import Events, FifoQueue, Queue
from mindprint.runtime.ports.shortlist import EmbedderOrder, Shortlist
from mindprint.runtime.ports.store import Store
from mindprint.runtime.services import Services
from mindprint.runtime.settings import Settings

if TYPE_CHECKING:
    from mindprint.adapters.openai.connection import Connection, Meter
    from mindprint.runtime.ports.signals import Copies, IndexConnector, Secrets, Workspace


def build_services(settings: Settings, meter: "Meter" = lambda *_: None) -> Services:
    @cache
    def connection() -> "Connection":
        return _connection(settings, meter)

    return Services(
        settings=settings,
        store=_store(settings),
        index=_index(settings),
        engine=_engine(settings, connection),
        embedder=_embedder(settings, connection),
        queue=_queue(settings),
        events=_events(settings),
        clock=system_clock,
        machine=None if settings.table else socket.gethostname(),
        shortlist=cache(partial(_shortlist, settings)),
        habits=cache(partial(_habits, settings)),
        copies=cache(partial(_copies, settings)),
        secrets=cache(partial(_secrets, settings)),
        index_network=cache(_index_network),
        open_folder=open_folder,
    )


def services_of_stack(stack: str) -> Services:
    """Services on the table of a deployed stack, for an operator who holds AWS credentials."""
    _require_aws_extra()
    from mindprint.adapters.aws.calls import table_of

    return build_services(Settings(table=table_of(stack)))


def fifo_queue(url: str) -> FifoQueue:
    from mindprint.adapters.aws.messaging import SqsQueue

    return SqsQueue(url)


def open_folder(path: str) -> "Workspace":
    from mindprint.adapters.workspaces.folder import Folder

    return Folder(path)


def warm_up_engine(settings: Settings) -> None:
    """Run the local engine's models before its first task. A server has nothing to load."""
    if not settings.model:
        from mindprint.adapters.local.engine import warm_up

        warm_up()


def _require_aws_extra() -> None:
    if not (find_spec("boto3") and find_spec("pynamodb")):
        raise MindprintError("Reaching AWS needs Mindprint's `aws` extra: pip install '.[aws]'")


def _store(settings: Settings) -> Store:
    if settings.table:
        _require_aws_extra()
        from mindprint.adapters.aws.dynamodb_store import DynamoDbStore

        return DynamoDbStore(settings.table)
    from mindprint.adapters.sqlite_store import SqliteStore

    return SqliteStore(settings.data_folder())


def _index(settings: Settings) -> SearchIndex:
    if settings.opensearch_url:
        from mindprint.adapters.opensearch.index import OpenSearchIndex

        return OpenSearchIndex(settings.opensearch_url, settings.opensearch_index)
    from mindprint.adapters.laptop_index.index import LaptopIndex

    return LaptopIndex(settings.data_folder())


def _queue(settings: Settings) -> Queue:
    if settings.table and settings.queue_url:
        from mindprint.adapters.aws.messaging import SqsQueue

        return SqsQueue(settings.queue_url)
    return NoQueue()


def _events(settings: Settings) -> Events:
    if settings.table and settings.event_bus:
        from mindprint.adapters.aws.messaging import EventBridge

        return EventBridge(settings.event_bus)
    return Callbacks()


def _connection(settings: Settings, meter: "Meter") -> "Connection":
    from mindprint.adapters.openai.connection import Connection

    if settings.model_key_secret:
        _require_aws_extra()
        from mindprint.adapters.aws.model_key import ModelKey

        return Connection(settings.model_timeout, ModelKey(settings.model_key_secret), meter)
    return Connection(settings.model_timeout, meter=meter)


def _engine(settings: Settings, connection: Callable[[], "Connection"]) -> Engine:
    """Only MINDPRINT_MODEL chooses a server. A key that lies in the environment does not."""
    if settings.model:
        from mindprint.adapters.openai.engine import OpenAiEngine

        return OpenAiEngine(
            settings.model, connection(), settings.model_context, settings.reasoning_effort
        )
    from mindprint.adapters.local.engine import LocalEngine

    return LocalEngine()


def _embedder(settings: Settings, connection: Callable[[], "Connection"]) -> Embedder:
    model = settings.embedding_model
    if model and not model.startswith("local:"):
        from mindprint.adapters.openai.embedder import OpenAiEmbedder

        return OpenAiEmbedder(model, connection())
    from mindprint.adapters.local.embedder import LocalEmbedder

    return LocalEmbedder(model.removeprefix("local:") if model else None)


def _shortlist(settings: Settings) -> Shortlist:
    if settings.model:
        return EmbedderOrder()
    from mindprint.adapters.local.comparison import LocalShortlist

    return LocalShortlist()


def _habits(settings: Settings) -> HabitSpace | None:
    if settings.model:
        return None
    from mindprint.adapters.local.habits import LocalHabits

    return LocalHabits()


def _copies(settings: Settings) -> "Copies":
    if settings.workspace_bucket or settings.table:
        from mindprint.adapters.workspaces.on_aws import S3Copies

        return S3Copies(settings.workspace_bucket)
    from mindprint.adapters.workspaces.on_disk import DiskCopies

    return DiskCopies(settings.data_folder() / "workspaces")


def _secrets(settings: Settings) -> "Secrets":
    if settings.secret_prefix or settings.table:
        from mindprint.adapters.workspaces.on_aws import ManagedSecrets

        return ManagedSecrets(settings.secret_prefix)
    from mindprint.adapters.workspaces.on_disk import DiskSecrets

    return DiskSecrets(settings.data_folder() / "secrets")


def _index_network() -> "IndexConnector":
    from mindprint.adapters.index_network import IndexNetwork

    return IndexNetwork()
