"""Holds probe conversations."""

from mindprint.api.operation import all_operations
from mindprint.lambdas.api import api_handler

OPERATIONS = [each for each in all_operations() if each.path == "/conversation"]
handler = api_handler(OPERATIONS)
