"""One SDK client, with time-outs that fit the time left and errors that name their fix."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import openai

from mindprint.errors import BadReply, Unavailable
from mindprint.ports.clock import seconds_left

Meter = Callable[[str, int, int], None]
"""Told of each model call: its task, its input tokens and its output tokens."""

_OPENAI = "https://api.openai.com/v1"
_NO_KEY = "none"
_RETRIES = 2
_TOO_LITTLE_TIME = 0.5
_REQUEST_AT_FAULT = (400, 413, 422)


def key_from_environment() -> str | None:
    return os.environ.get("OPENAI_API_KEY")


class Connection:
    def __init__(
        self,
        timeout: float,
        api_key: Callable[[], str | None] = key_from_environment,
        meter: Meter = lambda *_: None,
    ) -> None:
        self.meter = meter
        self._timeout = timeout
        self._api_key = api_key

    @contextmanager
    def client(self, setting: str) -> Iterator[openai.OpenAI]:
        """A server's own error text may echo the prompt, so none of it is passed on."""
        key, left = self._key(), seconds_left()
        if left < _TOO_LITTLE_TIME:
            raise Unavailable("There is no time left to call the model.")
        timeout = min(self._timeout, left)
        retries = _RETRIES if left > timeout * (_RETRIES + 1) else 0
        try:
            yield self._client.with_options(api_key=key, timeout=timeout, max_retries=retries)
        except openai.APITimeoutError:
            raise Unavailable(
                f"The model did not answer in {timeout:.0f} s. "
                "For a slow server, raise MINDPRINT_MODEL_TIMEOUT."
            ) from None
        except openai.APIConnectionError:
            raise Unavailable("Cannot reach the model server. Check OPENAI_BASE_URL.") from None
        except openai.APIStatusError as error:
            raise _explained(error.status_code, setting) from None
        except (openai.APIError, ValueError, AttributeError, TypeError):
            raise Unavailable(
                "The server's reply is not in the OpenAI format. Check OPENAI_BASE_URL."
            ) from None

    def _key(self) -> str:
        """Asked for at each call, so that a rotated secret takes effect."""
        key = (self._api_key() or "").strip()
        if not key and not os.environ.get("OPENAI_BASE_URL"):
            raise Unavailable(
                "A model is set, but no server. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a "
                "server of your own."
            )
        return key or _NO_KEY

    @cached_property
    def _client(self) -> openai.OpenAI:
        # The SDK would take an empty OPENAI_BASE_URL for an address.
        base_url = os.environ.get("OPENAI_BASE_URL") or _OPENAI
        return openai.OpenAI(api_key=_NO_KEY, base_url=base_url)


def _explained(status: int, setting: str) -> Unavailable:
    if status in _REQUEST_AT_FAULT:
        return BadReply(f"The model server refused the request (HTTP {status}).")
    if status in (401, 403):
        return Unavailable(
            f"The model server refused the key (HTTP {status}). Check OPENAI_API_KEY."
        )
    if status == 404:
        return Unavailable(f"The server has no such model. Check {setting} and OPENAI_BASE_URL.")
    return Unavailable(f"The model server is failing or overloaded (HTTP {status}).")
