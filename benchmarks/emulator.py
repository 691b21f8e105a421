"""One function of `make build` under AWS's runtime interface emulator, on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[1]
_TOOLS = _ROOT / ".tools" / "aws"
BUILD = _ROOT / ".aws-sam" / "build"
LAYER = BUILD / "CommonLayer" / "python"
PYTHON = _TOOLS / "runtime" / "bin" / "python3.13"

_START_SECONDS = 30
_LAMBDA = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_REGION": "us-east-1",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_LAMBDA_FUNCTION_TIMEOUT": "900",
    "OPENBLAS_NUM_THREADS": "1",
    "POWERTOOLS_TRACE_DISABLED": "true",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONPATH": f"{LAYER}:{_TOOLS / 'client'}",
}


class Emulator:
    """Python starts at the first invocation, which is therefore a cold start."""

    def __init__(self, code: Path, environment: Mapping[str, str], log: Path) -> None:
        self._port, runtime_port = _free_ports()
        command: list[str | Path] = [
            _TOOLS / "runtime" / "bin" / "aws-lambda-rie",
            # Without both of these it listens on every interface.
            *("--runtime-interface-emulator-address", f"127.0.0.1:{self._port}"),
            *("--runtime-api-address", f"127.0.0.1:{runtime_port}"),
            *(PYTHON, "-S", "-m", "awslambdaric", "app.handler"),
        ]
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command,
                cwd=code,
                env={**_LAMBDA, "LAMBDA_TASK_ROOT": str(code), **environment},
                stdout=output,
                stderr=output,
                process_group=0,
            )
        self._await_listening(log)

    def invoke(self, event: Mapping[str, Any], headers: Mapping[str, str] = {}) -> Any:
        connection = HTTPConnection("127.0.0.1", self._port, timeout=300)
        try:
            path = "/2015-03-31/functions/function/invocations"
            connection.request("POST", path, json.dumps(event), headers)
            reply = json.load(connection.getresponse())
        finally:
            connection.close()
        if "errorType" in reply:
            raise RuntimeError(reply)
        return reply

    def close(self) -> None:
        self._process.terminate()  # It then ends the runtime, which has a group of its own.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
            return
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _await_listening(self, log: Path) -> None:
        give_up = time.monotonic() + _START_SECONDS
        while time.monotonic() < give_up and self._process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self._port)):
                return
            time.sleep(0.02)
        self.close()
        raise RuntimeError(f"The emulator did not start: {log.read_text()}")


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]
