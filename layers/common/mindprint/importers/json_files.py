"""Reads messages from JSON Lines or JSON."""

import json
from pathlib import Path

from mindprint.errors import BadInput
from mindprint.messages.inputs import MessageIn
from mindprint.messages.records import latest_of_each
from mindprint.validation import parse


def read_json_file(path: Path) -> list[MessageIn]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise BadInput(f"{path}: cannot be read: {error}") from None
    messages = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                messages.append(parse(MessageIn, json.loads(line), f"{path}, line {number}"))
        except json.JSONDecodeError as error:
            raise BadInput(f"{path}, line {number}: not valid JSON: {error.msg}") from None
    return latest_of_each(messages)
