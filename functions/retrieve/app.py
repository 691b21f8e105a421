"""Retrieves and answers. It can change nothing."""

from mindprint.api.routes.ask import ASK
from mindprint.api.routes.retrieve import RETRIEVE
from mindprint.lambdas.api import api_handler

OPERATIONS = (RETRIEVE, ASK)
handler = api_handler(OPERATIONS)
