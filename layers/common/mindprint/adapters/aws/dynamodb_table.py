"""The one DynamoDB table: the shape of its items, and the reads and errors that all users share."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from botocore.exceptions import BotoCoreError
from pynamodb.attributes import BinaryAttribute, NumberAttribute, UnicodeAttribute
from pynamodb.exceptions import PynamoDBException
from pynamodb.models import Model

from mindprint.errors import Unavailable
from mindprint.memory.batching import slices

Place = tuple[str, str]
"""A partition, and a key in it."""

ATTEMPTS = 8
_KEYS_AT_ONCE = 100
_LONGEST_KEY_BYTES = 1024


class TableItem(Model):
    pk = UnicodeAttribute(hash_key=True)
    sk = UnicodeAttribute(range_key=True)
    version = UnicodeAttribute(null=True)
    format = NumberAttribute(null=True)
    body = BinaryAttribute(legacy_encoding=False, null=True)
    overflow = UnicodeAttribute(null=True)
    """Set in place of `body` when that is kept in other items."""


def items_of(table: str, endpoint: str | None) -> type[TableItem]:
    # A model class caches its connection, so each table has a class of its own.
    class BoundItem(TableItem):
        class Meta:
            table_name = table
            host = endpoint
            # Three tries end within an HTTP call's 28 s.
            connect_timeout_seconds = 2
            read_timeout_seconds = 5
            max_retry_attempts = 2
            max_pool_connections = 32

    return BoundItem


def read_items(items: type[TableItem], places: Sequence[Place]) -> list[TableItem]:
    """PynamoDB's `batch_get` asks for unprocessed keys again at once, and for ever."""
    keys: list[Any] = [{"pk": pk, "sk": sk} for pk, sk in dict.fromkeys(places) if can_be_key(sk)]
    table, found = items._get_connection(), list[TableItem]()
    for left in slices(keys, _KEYS_AT_ONCE):
        for attempt in count():
            reply = table.batch_get_item(left, consistent_read=True)
            found += map(items.from_raw_data, reply["Responses"].get(table.table_name, []))
            left = reply.get("UnprocessedKeys", {}).get(table.table_name, {}).get("Keys", [])
            if not left:
                break
            if attempt == ATTEMPTS:
                raise Unavailable("DynamoDB is throttling reads.")
            back_off(attempt)
    return found


def can_be_key(key: str) -> bool:
    return 0 < len(key.encode()) <= _LONGEST_KEY_BYTES


def back_off(attempt: int) -> None:
    time.sleep(random.uniform(0, 0.01 * 2**attempt))


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except PynamoDBException as error:
        cause = error.cause_response_code or type(error.cause).__name__
        raise Unavailable(f"DynamoDB did not serve the call: {cause}.") from error
    except BotoCoreError as error:
        raise Unavailable(f"DynamoDB could not be reached: {type(error).__name__}.") from error
