"""The composition root: the one place that chooses adapters.

Each is imported only if chosen, and none connects or loads a model until it is used.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mindprint.adapters.in_process import Callbacks, NoQueue
from mindprint.ports.clock import system_clock
from mindprint.ports.embedder import Embedder
from mindprint.ports.engine import Engine
from mindprint.ports.store import Store
from mindprint.services import Services
from mindprint.settings import Settings

if TYPE_CHECKING:
    from mindprint.adapters.openai.connection import Connection


def build_services(settings: Settings) -> Services:
    @cache
    def connection() -> "Connection":
        from mindprint.adapters.openai.connection import Connection

        return Connection(settings.model_timeout)

    @cache
    def port(name: str) -> Any:
        return import_module(f"mindprint.adapters.wiring.{name}").build(settings)

    return Services(
        settings=settings,
        store=_store(settings),
        index=port("index"),
        engine=_engine(settings, connection),
        embedder=_embedder(settings, connection),
        queue=NoQueue(),
        events=Callbacks(),
        clock=system_clock,
        port=port,
    )


def _store(settings: Settings) -> Store:
    if settings.table:
        from mindprint.adapters.dynamodb_store import DynamoDbStore

        return DynamoDbStore(settings.table)
    from mindprint.adapters.sqlite_store import SqliteStore

    return SqliteStore(settings.data_folder())


def _engine(settings: Settings, connection: Callable[[], "Connection"]) -> Engine:
    """Only MINDPRINT_MODEL chooses a server. A key that lies in the environment does not."""
    if settings.model:
        from mindprint.adapters.openai.engine import OpenAiEngine

        return OpenAiEngine(settings.model, connection())
    from mindprint.adapters.local.engine import LocalEngine

    return LocalEngine()


def _embedder(settings: Settings, connection: Callable[[], "Connection"]) -> Embedder:
    if settings.embedding_model:
        from mindprint.adapters.openai.embedder import OpenAiEmbedder

        return OpenAiEmbedder(settings.embedding_model, connection())
    from mindprint.adapters.local.embedder import LocalEmbedder

    return LocalEmbedder()
