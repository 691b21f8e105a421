"""A probe conversation in the terminal. With `--json` the dialogue goes to standard error."""

import sys
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from rich.console import Console

from mindprint.entrypoints.api.routes.conversation import CONVERSATION
from mindprint.entrypoints.cli.output import console, plain, print_json, print_lines, warn
from mindprint.entrypoints.cli.probe_rendering import render_probe, render_summary
from mindprint.entrypoints.client.backend import Backend
from mindprint.errors import BadInput
from mindprint.probes.declarations import LONGEST_ANSWER, ConversationRequest, Response
from mindprint.probes.phrases import option_spelled_out, yes_or_no
from mindprint.probes.records import TEAM_MODULE
from mindprint.probes.views import ProbeView, Turn

_HELP = "Answer with a number or in your own words. `s` skips, `q` stops for now."
_CONSENT_HELP = "Only you can answer these. `s` dismisses one for good, `q` stops for now."
_TEAM_HELP = "Teammates asked, and will get your answer. `s` dismisses for good, `q` stops."
_SKIP, _QUIT = ("s", "skip"), ("q", "quit", "exit", "pause")


def opening_body(path: Path | None) -> dict[str, Any]:
    """The file holds a declaration, or a whole body for the route."""
    if path is None:
        return {}
    try:
        read = from_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise BadInput(f"{path}: not valid JSON in UTF-8: {error}") from None
    if not isinstance(read, dict):
        raise BadInput(f"{path}: must be a JSON object")
    return read if "declaration" in read else {"declaration": read}


def hold_dialogue(backend: Backend, opening: ConversationRequest, *, as_json: bool) -> None:
    out = console(stderr=as_json)
    asked: dict[str, str] = {}
    request = opening
    while True:
        turn = backend.send(CONVERSATION, request)
        for warning in turn.warnings:
            warn(warning)
        if turn.probe is None or turn.status == "paused":
            break
        if request is opening and turn.module == TEAM_MODULE:
            out.print(plain(_TEAM_HELP, "dim"))
        elif request is opening:
            out.print(plain(_CONSENT_HELP if turn.probe.needs_consent else _HELP, "dim"))
        if turn.probe.needs_consent:
            asked[turn.probe.field] = turn.probe.question
        print_lines(render_probe(turn.probe, turn.progress), stderr=as_json)
        request = _next_request(turn, turn.probe, _read_response(out, turn.probe))
    if as_json:
        print_json(turn.model_dump(mode="json"))
    elif turn.summary:
        print_lines(render_summary(turn.summary, asked))
    else:
        out.print("\nPaused. `mindprint probe` picks it up again.")


def _next_request(turn: Turn, probe: ProbeView, response: Response | None) -> ConversationRequest:
    if response is None:
        return ConversationRequest(session_id=turn.session_id, action="pause")
    return ConversationRequest(session_id=turn.session_id, probe_id=probe.id, response=response)


def _read_response(out: Console, probe: ProbeView) -> Response | None:
    """None to stop for now. A slip of the finger costs no probe."""
    count = len(probe.options)
    while (typed := _read_line(out)) is not None:
        if typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= count:
            return Response(option=int(typed) - 1)
        if (option := option_spelled_out(typed, probe.options)) is not None:
            return Response(option=option)
        if typed.casefold() in _QUIT:
            return None
        if typed.casefold() in _SKIP:
            return Response(skip=True)
        if probe.probe_type == "confirmation" and yes_or_no(typed) is not None:
            return Response(text=typed)
        if probe.needs_consent and probe.probe_type != "reflection":
            hint = f"Answer with a number from 1 to {count}."
        elif count and typed.isdecimal():
            hint = f"The options run from 1 to {count}."
        elif len(typed) > LONGEST_ANSWER:
            hint = f"That is more than {LONGEST_ANSWER:,} characters. Could you shorten it?"
        elif typed:
            return Response(text=typed)
        else:
            hint = _HELP
        out.print(plain(hint, "dim"))
    return None


def _read_line(out: Console) -> str | None:
    out.print(plain("> ", "cyan"), end="")
    try:
        raw = sys.stdin.buffer.readline()
    except KeyboardInterrupt:
        raw = b""
    typed = raw.decode(sys.stdin.encoding, errors="replace").strip()
    if not (raw and sys.stdin.isatty()):
        out.print(plain(typed))
    return typed if raw else None
