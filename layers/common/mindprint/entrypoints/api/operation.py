"""An operation: one route, with its scope, its types and its use case. Lists come in pages."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Generic, Literal, TypeVar, cast

from pydantic import BaseModel, Field

from mindprint.errors import BadInput
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.messages.inputs import MAX_CALL_BYTES
from mindprint.memory.validation import Request
from mindprint.runtime.services import Services
from mindprint.runtime.usage import charged_to

Q = TypeVar("Q", bound=BaseModel)
R = TypeVar("R", bound=BaseModel)
Method = Literal["GET", "POST", "PATCH", "DELETE"]
T = TypeVar("T")


@dataclass(frozen=True)
class Operation(Generic[Q, R]):
    """The request's fields come from the path and the body; for GET and DELETE, from the query."""

    method: Method
    path: str
    """Such as `/jobs/{job_id}`."""
    scope: Scope
    run: Callable[[Services, Caller, Q], R]
    """Its types and its docstring describe the route in the OpenAPI document."""
    accepted: Callable[[R], bool] | None = None
    """Whether a reply is 202 and not 200."""
    spans_principals: bool = False
    """Over HTTP, it then takes a key for all principals, and names none."""
    max_bytes: int = MAX_CALL_BYTES
    """Of a body."""

    @property
    def request(self) -> type[Q]:
        _services, _caller, request, _reply = self.run.__annotations__.values()
        return cast(type[Q], request)

    @property
    def reply(self) -> type[R]:
        return cast(type[R], self.run.__annotations__["return"])

    @property
    def has_body(self) -> bool:
        return self.method in ("POST", "PATCH")

    def __call__(self, services: Services, caller: Caller, request: Q) -> R:
        caller.require(self.scope)
        with charged_to(services, caller.principal):
            return self.run(services, caller, request)


class PageRequest(Request):
    # A cursor stands for the id of the last item given.
    cursor: str | None = Field(default=None, max_length=1500)
    limit: int = Field(default=200, ge=1, le=1000)

    @property
    def after(self) -> str | None:
        if not self.cursor:
            return None
        try:
            return base64.b64decode(
                self.cursor + "=" * (-len(self.cursor) % 4), b"-_", True
            ).decode()
        except ValueError:
            raise BadInput("cursor: pass the `next` of the page before, unchanged") from None

    def page(self, items: Iterable[T], id_of: Callable[[T], str]) -> tuple[list[T], str | None]:
        """From items in order of id, which may begin before the cursor. It reads only enough."""
        after = self.after
        later = (item for item in items if after is None or id_of(item) > after)
        left = list(islice(later, self.limit + 1))
        if len(left) <= self.limit:
            return left, None
        return left[: self.limit], cursor_for(id_of(left[self.limit - 1]))


def cursor_for(last: str) -> str:
    return base64.urlsafe_b64encode(last.encode()).decode().rstrip("=")
