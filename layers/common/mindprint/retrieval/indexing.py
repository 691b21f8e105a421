"""Writes records to the index."""

from collections.abc import Sequence

import numpy as np

from mindprint.errors import Unavailable
from mindprint.ports.index import Document, Space, Survey
from mindprint.retrieval.documents import Draft, draft_of
from mindprint.retrieval.nomination import require_one_space
from mindprint.services import Services


def index_records(
    services: Services, principal: str, keys: Sequence[str], beside: Survey | None
) -> None:
    """Their vectors must be of the space of those `beside` them, if that is given.

    A slower worker could write an older state over a newer one, so whatever has changed in the
    meantime is indexed again.
    """
    records, index, embedder = services.records(principal), services.index, services.embedder.name
    rows = records.fetch(keys).rows
    while keys:
        drafts = {key: draft for key in keys if key in rows and (draft := draft_of(rows[key]))}
        removals = [key for key in keys if key not in drafts]
        try:
            documents = _embedded(services, list(drafts.values()), beside)
        except Unavailable:
            if removals:  # Forgetting does not wait for a model.
                index.apply(principal, embedder, [], removals)
            raise
        index.apply(principal, embedder, documents, removals)
        latest = records.fetch(keys).rows
        keys, rows = [key for key in keys if latest.get(key) != rows.get(key)], latest


def _embedded(services: Services, drafts: list[Draft], beside: Survey | None) -> list[Document]:
    if not drafts:
        return []
    vectors = services.embedder.embed([passage for each in drafts for passage in each.passages])
    if beside:
        require_one_space(beside, Space(services.embedder.name, vectors.shape[1]))
    ends = np.cumsum([len(each.passages) for each in drafts])
    return list(map(Draft.with_vectors, drafts, np.split(vectors, ends[:-1])))
