"""Chooses the reranker."""

from importlib.util import find_spec

from mindprint.errors import Unavailable
from mindprint.ports.reranker import Reranker
from mindprint.settings import Settings


def build(_: Settings) -> Reranker:
    if not find_spec("onnxruntime"):
        raise Unavailable("This deployment has no local models.")
    from mindprint.adapters.local.reranker import LocalReranker

    return LocalReranker()
