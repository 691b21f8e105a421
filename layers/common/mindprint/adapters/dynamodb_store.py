"""The store on AWS: one DynamoDB table, through PynamoDB.

Bodies are compressed, which lets a message of 100,000 characters in any script fit in an item.
"""

import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile

from botocore.exceptions import BotoCoreError
from pynamodb.attributes import BinaryAttribute, NumberAttribute, UnicodeAttribute
from pynamodb.connection import Connection
from pynamodb.exceptions import PynamoDBException, TransactWriteError
from pynamodb.expressions.condition import Condition
from pynamodb.models import Model
from pynamodb.transactions import TransactWrite

from mindprint.errors import Conflict, Unavailable
from mindprint.ports.store import ANY, Row, Write, check_commit

_LOST_RACE = {"ConditionalCheckFailed", "TransactionConflict"}
_LAST_CHARACTER = "\U0010ffff"


class _Item(Model):
    pk = UnicodeAttribute(hash_key=True)
    sk = UnicodeAttribute(range_key=True)
    version = UnicodeAttribute(null=True)
    format = NumberAttribute(null=True)
    body = BinaryAttribute(legacy_encoding=False, null=True)

    def row(self) -> Row:
        return Row(self.sk, self.version, int(self.format), zlib.decompress(self.body).decode())


class DynamoDbStore:
    def __init__(self, table: str, endpoint: str | None = None) -> None:
        # A model class caches its connection, so each store has a class of its own.
        class Item(_Item):
            class Meta:
                table_name = table
                host = endpoint
                connect_timeout_seconds = 3
                read_timeout_seconds = 8
                max_pool_connections = 32

        self._item = Item

    def create_table(self) -> None:
        """For tests. A deployment's table comes from template.yaml."""
        self._item.create_table(billing_mode="PAY_PER_REQUEST", wait=True)

    def delete_table(self) -> None:
        self._item.delete_table()

    def get(self, partition: str, keys: Sequence[str]) -> dict[str, Row]:
        with _translated():
            items = self._item.batch_get([(partition, key) for key in keys], consistent_read=True)
            return {item.sk: item.row() for item in items}

    def scan(self, partition: str, prefix: str, after: str | None, limit: int) -> list[Row]:
        start, end = max(prefix, after or ""), prefix + _LAST_CHARACTER
        if start > end:
            return []
        condition = self._item.sk.between(start, end) if start else None
        with _translated():
            # `between` includes `after` itself.
            items = self._item.query(
                partition, condition, consistent_read=True, limit=limit + (after is not None)
            )
            within = takewhile(lambda item: item.sk.startswith(prefix), items)
            return [item.row() for item in within if item.sk != after][:limit]

    def commit(self, writes: Sequence[Write]) -> None:
        check_commit(writes)
        # The token makes the SDK's own retry of a commit that did land succeed, not conflict.
        transaction = TransactWrite(
            connection=self._connection, client_request_token=str(uuid.uuid4())
        )
        with _translated(), transaction:
            for write in writes:
                self._add(transaction, write)

    @cached_property
    def _connection(self) -> Connection:
        return self._item._get_connection().connection

    def _add(self, transaction: TransactWrite, write: Write) -> None:
        item, condition = self._item(write.partition, write.key), self._condition(write)
        if row := write.row:
            item.version, item.format = row.version, row.format
            item.body = zlib.compress(row.body.encode())
            transaction.save(item, condition)
        elif write.action == "delete":
            transaction.delete(item, condition)
        else:
            transaction.condition_check(self._item, write.partition, write.key, condition)

    def _condition(self, write: Write) -> Condition | None:
        if write.expect == ANY:
            return None
        if write.expect is None:
            return self._item.sk.does_not_exist()
        return self._item.version == write.expect


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except PynamoDBException as error:
        reasons = error.cancellation_reasons if isinstance(error, TransactWriteError) else []
        if any(reason and reason.code in _LOST_RACE for reason in reasons):
            raise Conflict("Another writer changed the same record. Try again.") from error
        cause = error.cause_response_code or type(error.cause).__name__
        raise Unavailable(f"DynamoDB did not serve the call: {cause}.") from error
    except BotoCoreError as error:
        raise Unavailable(f"DynamoDB could not be reached: {type(error).__name__}.") from error
