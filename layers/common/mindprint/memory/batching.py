"""Cuts items into batches that a commit, a call or a query can take."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def slices(items: Sequence[T], most: int) -> list[list[T]]:
    """As `itertools.batched`, which Python 3.11 lacks."""
    return [list(items[start : start + most]) for start in range(0, len(items), most)]


def batches(
    items: Iterable[T], size_of: Callable[[T], int], *, most_items: int, most_size: int
) -> Iterator[list[T]]:
    """An item that is too large by itself gets a batch of its own."""
    batch: list[T] = []
    total = 0
    for item in items:
        size = size_of(item)
        if batch and (len(batch) == most_items or total + size > most_size):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
