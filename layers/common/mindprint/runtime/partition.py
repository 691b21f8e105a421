"""One principal's records, or one list of the service's own. It cannot reach any other."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mindprint.errors import Conflict
from mindprint.memory.batching import slices
from mindprint.memory.record import Record, Row
from mindprint.runtime.ports.store import ANY, MAX_WRITES, Store, Write

R = TypeVar("R", bound=Record)
T = TypeVar("T")

_PAGE = 200
# One of the racing writers wins each round, so this many can collide and all get through.
_ATTEMPTS = 48
_LONGEST_PAUSE = 0.25


@dataclass(frozen=True)
class Fetched:
    """Records of several kinds, read in one round trip."""

    rows: dict[str, Row]

    def get(self, kind: type[R], record_id: str) -> R | None:
        row = self.rows.get(kind.key_of(record_id))
        return kind.from_row(row) if row else None


@dataclass(frozen=True)
class Partition:
    """Reads records. `put`, `delete` and the like only describe writes; `commit` makes them."""

    store: Store
    name: str

    def fetch(self, keys: Iterable[str]) -> Fetched:
        wanted = list(dict.fromkeys(keys))
        return Fetched(self.store.get(self.name, wanted) if wanted else {})

    def get(self, kind: type[R], record_id: str) -> R | None:
        return self.fetch([kind.key_of(record_id)]).get(kind, record_id)

    def get_many(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        rows = self.fetch(map(kind.key_of, ids)).rows.values()
        return {record.id: record for record in map(kind.from_row, rows)}

    def page(
        self, kind: type[R], *, limit: int, prefix: str = "", after: str | None = None
    ) -> list[R]:
        start = None if after is None else kind.key_of(after)
        rows = self.store.scan(self.name, kind.key_of(prefix), start, limit)
        return [kind.from_row(row) for row in rows]

    def first(self, kind: type[R], prefix: str = "") -> R | None:
        return next(iter(self.page(kind, limit=1, prefix=prefix)), None)

    def rows(self, prefix: str = "", after: str | None = None) -> Iterator[Row]:
        while True:
            page = self.store.scan(self.name, prefix, after, _PAGE)
            yield from page
            if len(page) < _PAGE:
                return
            after = page[-1].key

    def all(self, kind: type[R], prefix: str = "", after: str | None = None) -> Iterator[R]:
        start = None if after is None else kind.key_of(after)
        return map(kind.from_row, self.rows(kind.key_of(prefix), start))

    def count(self, kind: type[Record]) -> int:
        return sum(1 for _ in self.rows(kind.key_of("")))

    def put(self, record: Record) -> Write:
        """Store it, if the row is still as it was read (for a new record: still absent)."""
        return Write("put", self.name, record.key, record.version, record.to_row())

    def overwrite(self, record: Record) -> Write:
        return Write("put", self.name, record.key, ANY, record.to_row())

    def delete(self, record: Record) -> Write:
        """Delete it, if the row is still as it was read."""
        return Write("delete", self.name, record.key, record.version)

    def discard(self, key: str) -> Write:
        return Write("delete", self.name, key, ANY)

    def check(self, record: Record) -> Write:
        """Let the commit through only if the row is still as it was read."""
        return Write("check", self.name, record.key, record.version)

    def commit(self, *writes: Write) -> None:
        if writes:
            self.store.commit(writes)

    def commit_in_parts(self, writes: Sequence[Write], *guards: Write) -> None:
        """For writes that need not be atomic together. Every part carries the guards."""
        for part in slices(writes, MAX_WRITES - len(guards)):
            self.commit(*part, *guards)


def retrying(attempt: Callable[[], T]) -> T:
    """Run a read-decide-commit step until its commit wins, a bounded number of times."""
    for number in range(1, _ATTEMPTS):
        try:
            return attempt()
        except Conflict:
            time.sleep(random.uniform(0, min(_LONGEST_PAUSE, 0.002 * 2**number)))
    return attempt()
