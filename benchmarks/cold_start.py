"""The retrieve function's cold start, beside that of a bare handler with the same libraries.

Both run from the built layer under AWS's emulator, in turn. Run `make build services` first.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.emulator import BUILD, Emulator
from benchmarks.loopback_stack import LoopbackStack, loopback_stack

TARGET = 1.5
_RETRIEVE = BUILD / "RetrieveFunction"
# Runs the real handler, and gives what Mindprint's own modules have imported from the layer.
_SPY = f"""
import builtins, runpy, sys
# Powertools' Tracer imports this one on Mindprint's behalf.
imported, real = {{"import aws_xray_sdk.core"}}, builtins.__import__

def spy(name, globals=None, locals=None, fromlist=(), level=0):
    module = real(name, globals, locals, fromlist, level)
    is_ours = (globals or {{}}).get("__name__", "").startswith("mindprint")
    if is_ours and name.partition(".")[0] not in {{"mindprint", *sys.stdlib_module_names}}:
        names = ", ".join(fromlist or ())
        imported.add(f"from {{name}} import {{names}}" if names else f"import {{name}}")
    return module

builtins.__import__ = spy
retrieve = runpy.run_path({str(_RETRIEVE / "app.py")!r})["handler"]

def handler(event, context):
    retrieve(event, context)
    return sorted(imported)
"""
_BARE = "\ndef handler(event, context):\n    return {'statusCode': 200}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="Not used: this benchmark makes its own.")
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch, loopback_stack() as stack:
        stack.grow_to(20)
        event = stack.retrieve_event()
        starts = _ColdStarts(Path(scratch), stack)
        imports = starts.take(starts.function("spy", _SPY), event)[1]
        bare = starts.function("bare", "\n".join(imports) + _BARE)
        times: dict[str, list[float]] = {"bare": [], "retrieve": [], "warm": []}
        for _ in range(rounds):
            times["bare"].append(starts.take(bare, event)[0])
            cold, reply, warm = starts.take(_RETRIEVE, event)
            assert json.loads(reply["body"])["entries"], reply
            times["retrieve"].append(cold)
            times["warm"].append(warm)
    bare_time, cold, warm = map(median, times.values())
    libraries = sorted({line.split()[1].partition(".")[0] for line in imports})
    print(f"Libraries: {', '.join(libraries)}. Medians of {rounds} rounds.")
    print(f"Bare handler, first reply   {bare_time:.2f} s")
    print(f"Retrieve, first full reply  {cold:.2f} s (the next takes {warm:.2f} s)")
    print(f"Ratio                       {cold / bare_time:.2f} (target: at most {TARGET})")
    print(f"Ratio of the fastest rounds {min(times['retrieve']) / min(times['bare']):.2f}")


class _ColdStarts:
    def __init__(self, scratch: Path, stack: LoopbackStack) -> None:
        self._scratch, self._stack = scratch, stack

    def function(self, name: str, source: str) -> Path:
        folder = self._scratch / name
        folder.mkdir()
        (folder / "app.py").write_text(source)
        return folder

    def take(self, code: Path, event: dict[str, Any]) -> tuple[float, Any, float]:
        """Seconds from no Python to the first reply, that reply, and seconds for the next."""
        emulator = Emulator(code, self._stack.environment(), self._scratch / "log")
        try:
            start = time.perf_counter()
            reply = emulator.invoke(event)
            first = time.perf_counter()
            emulator.invoke(event)
            return first - start, reply, time.perf_counter() - first
        finally:
            emulator.close()


if __name__ == "__main__":
    main()
