"""The queue and the events on AWS."""

import json
import uuid
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import boto3

from mindprint.adapters.aws.calls import QUICK, reaching
from mindprint.errors import Unavailable
from mindprint.memory.batching import slices
from mindprint.memory.record import digest
from mindprint.runtime.ports.messaging import QueueMessage

if TYPE_CHECKING:
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_sqs import SQSClient
    from mypy_boto3_sqs.type_defs import SendMessageBatchRequestEntryTypeDef

_BATCH = 10
SOURCE = "mindprint"


class SqsQueue:
    """A FIFO queue. Messages of one group are worked on one at a time."""

    def __init__(self, url: str) -> None:
        self._url = url

    def wake(self, principal: str) -> None:
        # Two wake-ups are never duplicates: the first may have been worked off already.
        self.send([QueueMessage(principal, {"principal": principal, "id": uuid.uuid4().hex})])

    def send(self, messages: Sequence[QueueMessage]) -> None:
        """SQS drops a message whose body it has had in the last five minutes."""
        for batch in slices(messages, _BATCH):
            entries: list[SendMessageBatchRequestEntryTypeDef] = [
                {
                    "Id": str(number),
                    "MessageBody": json.dumps(message.body),
                    # These two take only some ASCII characters, and a name may be in any script.
                    "MessageGroupId": digest(message.group),
                    "MessageDeduplicationId": digest(message.body),
                }
                for number, message in enumerate(batch)
            ]
            with reaching("SQS"):
                reply = self._client.send_message_batch(QueueUrl=self._url, Entries=entries)
            if failed := reply.get("Failed"):
                raise Unavailable(f"SQS refused a message: {failed[0]['Code']}.")

    def redeliver(self, receipt: str, *, after_seconds: int) -> None:
        with reaching("SQS"):
            self._client.change_message_visibility(
                QueueUrl=self._url, ReceiptHandle=receipt, VisibilityTimeout=after_seconds
            )

    @cached_property
    def _client(self) -> "SQSClient":
        return boto3.client("sqs", config=QUICK)


class EventBridge:
    """Each event goes to the bus with its name as the detail type."""

    def __init__(self, bus: str) -> None:
        self._bus = bus

    def publish(self, principal: str, name: str, detail: Mapping[str, object]) -> None:
        body = json.dumps({**detail, "principal": principal}, default=str)
        with reaching("EventBridge"):
            reply = self._client.put_events(
                Entries=[
                    {
                        "EventBusName": self._bus,
                        "Source": SOURCE,
                        "DetailType": name,
                        "Detail": body,
                    }
                ]
            )
        if reply["FailedEntryCount"]:
            raise Unavailable(f"EventBridge refused the event: {reply['Entries'][0]['ErrorCode']}.")

    @cached_property
    def _client(self) -> "EventBridgeClient":
        return boto3.client("events", config=QUICK)
