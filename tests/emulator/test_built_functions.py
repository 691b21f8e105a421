"""The built functions, each with nothing but the built layer on its path."""

import socket
import subprocess

import pytest

from benchmarks.emulator import BUILD, LAYER, PYTHON, Emulator
from tests.support import template
from tests.support.journeys import (
    RENT,
    answer_sample_event,
    every_function_at_work,
    through_the_queue,
)
from tests.support.stack import MODEL_KEY

pytestmark = pytest.mark.emulator

LAMBDAS_LIMIT = 250 * 2**20
IMPORT_ALL = """
import importlib, pkgutil, mindprint
for module in pkgutil.walk_packages(mindprint.__path__, "mindprint."):
    importlib.import_module(module.name)
"""
# Lambda hands a function its trace, but the emulator does not.
TRACED_OBSERVE = f"""
import os, runpy
observe = runpy.run_path({str(BUILD / "ObserveFunction" / "app.py")!r})["handler"]

def handler(event, context):
    os.environ["_X_AMZN_TRACE_ID"] = "Root=1-{"0" * 8}-{"1" * 24};Parent={"1" * 16};Sampled=1"
    return observe(event, context)
"""


def test_the_layer_fits_in_a_lambda_and_holds_all_that_its_modules_import():
    assert sum(each.stat().st_size for each in BUILD.rglob("*")) < LAMBDAS_LIMIT
    subprocess.run([PYTHON, "-S", "-c", IMPORT_ALL], cwd=LAYER, env={}, check=True)


def test_a_conversation_goes_through_observe_queue_worker_and_retrieve(
    stack, lambdas, model_server
):
    through_the_queue(stack, model_server)

    assert set(lambdas.running) == {"observe", "learn", "retrieve"}
    assert any(need.action.startswith("es:") for _, need in stack.needs)
    logs = lambdas.logs()
    assert '"ModelCalls"' in logs
    for secret in (RENT, stack.key, MODEL_KEY):
        assert secret not in logs


def test_traces_show_the_calls_to_aws_and_hold_no_text_or_keys(stack, lambdas, tmp_path):
    (tmp_path / "app.py").write_text(TRACED_OBSERVE)
    with socket.socket(type=socket.SOCK_DGRAM) as daemon:
        daemon.bind(("127.0.0.1", 0))
        daemon.settimeout(30)
        environment = stack.environment("observe") | {
            "POWERTOOLS_TRACE_DISABLED": "false",
            "AWS_XRAY_DAEMON_ADDRESS": f"127.0.0.1:{daemon.getsockname()[1]}",
        }
        lambdas.running["observe"] = Emulator(tmp_path, environment, tmp_path / "log")
        answer_sample_event(stack, "observe")
        traces = ""
        while "## invocation" not in traces:
            traces += daemon.recv(65536).decode()

    assert "TransactWriteItems" in traces
    for secret in ("the van", stack.key):
        assert secret not in traces


def test_every_function_answers_its_sample_event_within_its_role(stack, lambdas, model_server):
    every_function_at_work(stack, model_server)

    assert set(lambdas.running) == set(template.functions())
    assert stack.denied() == []
