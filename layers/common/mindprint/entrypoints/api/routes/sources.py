"""Listing what was handed in: conversations, messages, and the principals they belong to."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from pydantic import BaseModel

from mindprint.entrypoints.api.operation import Operation, PageRequest
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.jobs import Chunk
from mindprint.memory.messages.inputs import OptionalName
from mindprint.memory.messages.records import Message, conversation_digest
from mindprint.ownership.portability.archive import exported_kinds
from mindprint.retrieval.retrieve import message_view
from mindprint.retrieval.views import MessageView
from mindprint.runtime.principals import all_principals
from mindprint.runtime.services import Services


class ConversationView(BaseModel):
    id: str
    messages: int
    first: datetime
    last: datetime


class ConversationList(BaseModel):
    conversations: list[ConversationView]
    next: str | None = None


class MessagesRequest(PageRequest):
    conversation_id: OptionalName = None


class ListedMessage(MessageView):
    private: bool


class MessageList(BaseModel):
    messages: list[ListedMessage]
    next: str | None = None


class PrincipalList(BaseModel):
    principals: list[str]
    next: str | None = None


def _conversations(services: Services, caller: Caller, request: PageRequest) -> ConversationList:
    """Each conversation, with the number and the times of its messages. Needs `read` too."""
    found = (
        ConversationView(
            id=messages[0].conversation_id,
            messages=len(messages),
            first=min(each.time for each in messages),
            last=max(each.time for each in messages),
        )
        for messages in _by_conversation(services, caller, "", request.after)
    )
    page, cursor = request.page(found, lambda each: conversation_digest(each.id))
    return ConversationList(conversations=page, next=cursor)


def _messages(services: Services, caller: Caller, request: MessagesRequest) -> MessageList:
    """The stored messages, a conversation at a time, in order of arrival. Needs `read` too."""
    prefix = conversation_digest(request.conversation_id) if request.conversation_id else ""
    start = None if prefix else (request.after or "").partition("/")[0] or None
    found = (
        each
        for messages in _by_conversation(services, caller, prefix, start)
        for each in sorted(messages, key=_place)
    )
    page, cursor = request.page(found, _place)
    listed = [ListedMessage(**dict(message_view(each)), private=each.private) for each in page]
    return MessageList(messages=listed, next=cursor)


def _principals(services: Services, _: Caller, request: PageRequest) -> PrincipalList:
    """Everyone who has data here, by name. Only for a key for all principals."""
    # The directory keeps the names of the forgotten, for the sweep.
    kinds = tuple(f"{kind}/" for kind in (Chunk.kind, *exported_kinds()))
    names = (
        name
        for name in all_principals(services, request.after)
        if any(row.key.startswith(kinds) for row in services.records(name).rows())
    )
    page, cursor = request.page(names, str)
    return PrincipalList(principals=page, next=cursor)


def _by_conversation(
    services: Services, caller: Caller, prefix: str, start: str | None
) -> Iterator[list[Message]]:
    caller.require(Scope.READ)
    stored = services.records(caller.principal).all(Message, prefix, start)
    seen = (each for each in stored if caller.sees_private or not each.private)
    return (list(messages) for _, messages in groupby(seen, lambda each: each.conversation))


def _place(message: Message) -> str:
    return f"{message.conversation}/{message.position:010}"


CONVERSATIONS = Operation("GET", "/conversations", Scope.SOURCES, _conversations)
MESSAGES = Operation("GET", "/messages", Scope.SOURCES, _messages)
PRINCIPALS = Operation("GET", "/principals", Scope.READ, _principals, spans_principals=True)
