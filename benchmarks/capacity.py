"""Works out, from DynamoDB's requests and replies, the units that AWS would charge for them."""

import json
from collections import Counter
from collections.abc import Callable
from math import ceil
from typing import Any

from werkzeug.wrappers import Request, Response

Item = dict[str, dict[str, str]]

_READ_UNIT_BYTES = 4096
_WRITE_UNIT_BYTES = 1024


class CapacityMeter:
    def __init__(self) -> None:
        self.used: Counter[str] = Counter()
        """Of `calls`, `read units` and `write units`."""
        self.sizes: dict[tuple[str, str], int] = {}

    def measure(self, request: Request, forward: Callable[[], Response]) -> Response:
        response = forward()
        service, _, operation = request.headers.get("X-Amz-Target", "").partition(".")
        if service.startswith("DynamoDB") and response.status_code == 200:
            self.used["calls"] += 1
            self._charge(operation, json.loads(request.data), json.loads(response.data))
        return response

    def _charge(self, operation: str, request: Any, reply: Any) -> None:
        if operation == "BatchGetItem":
            keys = (key for table in request["RequestItems"].values() for key in table["Keys"])
            sizes = (self.sizes.get(_place(key), 0) for key in keys)
            self.used["read units"] += sum(_units(size, _READ_UNIT_BYTES) for size in sizes)
        elif operation == "Query":
            self.used["read units"] += _units(sum(map(_size, reply["Items"])), _READ_UNIT_BYTES)
        elif operation == "TransactWriteItems":
            for kind, part in (pair for each in request["TransactItems"] for pair in each.items()):
                place = _place(part.get("Item") or part["Key"])
                before = self.sizes.get(place, 0)
                if kind != "ConditionCheck":
                    self.sizes[place] = _size(part.get("Item", {}))
                larger = max(before, self.sizes.get(place, 0))
                self.used["write units"] += 2 * _units(larger, _WRITE_UNIT_BYTES)


def _units(size: int, unit: int) -> int:
    return max(1, ceil(size / unit))


def _place(item: Item) -> tuple[str, str]:
    return item["pk"]["S"], item["sk"]["S"]


def _size(item: Item) -> int:
    return sum(
        len(name) + (len(value["B"]) * 3 // 4 if "B" in value else len(*value.values()))
        for name, value in item.items()
    )
