"""Holds probe conversations."""

from mindprint.api.routes.conversation import CONVERSATION
from mindprint.lambdas.api import api_handler

OPERATIONS = (CONVERSATION,)
handler = api_handler(OPERATIONS)
