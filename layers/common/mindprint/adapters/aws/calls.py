"""What all calls to AWS share: short time-outs, and errors that hold no request data."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from mindprint.errors import Unavailable

# The SDK's own default, 60 s a try, would outlast an HTTP call.
QUICK = Config(connect_timeout=2, read_timeout=4, retries={"mode": "standard", "max_attempts": 2})


@contextmanager
def reaching(service: str, fix: str = "") -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        raise Unavailable(f"{service} did not serve the call: {code}. {fix}".strip()) from None
    except BotoCoreError as error:
        cause = type(error).__name__
        raise Unavailable(f"{service} could not be reached: {cause}. {fix}".strip()) from None
