"""Events on AWS: each goes to an EventBridge bus, with its name as the detail type."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import boto3

from mindprint.adapters.aws.calls import QUICK, reaching
from mindprint.errors import Unavailable

if TYPE_CHECKING:
    from mypy_boto3_events import EventBridgeClient

SOURCE = "mindprint"


class EventBridge:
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
