"""The model server's key, from Secrets Manager."""

import json
import time
from functools import cached_property
from typing import TYPE_CHECKING

import boto3

from mindprint.adapters.aws.calls import QUICK, reaching
from mindprint.errors import Unavailable

if TYPE_CHECKING:
    from mypy_boto3_secretsmanager import SecretsManagerClient

_KEPT_SECONDS = 300
_FIX = "Check the stack's ModelKeySecretArn."


class ModelKey:
    """Called for the key. A new value of the secret is in use within five minutes."""

    def __init__(self, secret: str) -> None:
        self._secret = secret
        self._key = ""
        self._good_until = float("-inf")

    def __call__(self) -> str:
        if time.monotonic() > self._good_until:
            with reaching("Secrets Manager", _FIX):
                reply = self._client.get_secret_value(SecretId=self._secret)
            self._key = _key_in(reply.get("SecretString", ""))
            self._good_until = time.monotonic() + _KEPT_SECONDS
        return self._key

    @cached_property
    def _client(self) -> "SecretsManagerClient":
        return boto3.client("secretsmanager", config=QUICK)


def _key_in(secret: str) -> str:
    """The AWS console stores a secret as a JSON object unless it is told otherwise."""
    if not secret.lstrip().startswith("{"):
        return secret
    try:
        (key,) = json.loads(secret).values()
    except ValueError:
        raise Unavailable(
            f"The secret must be the key itself, or a JSON object with one value. {_FIX}"
        ) from None
    return str(key)
