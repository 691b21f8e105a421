"""The built functions, each with nothing but the built layer on its path."""

import subprocess

import pytest

from benchmarks.emulator import BUILD, LAYER, PYTHON
from tests.support import template
from tests.support.journeys import RENT, every_function_at_work, through_the_queue
from tests.support.stack import MODEL_KEY

pytestmark = pytest.mark.emulator

LAMBDAS_LIMIT = 250 * 2**20
IMPORT_ALL = """
import importlib, pkgutil, mindprint
for module in pkgutil.walk_packages(mindprint.__path__, "mindprint."):
    importlib.import_module(module.name)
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


def test_every_function_answers_its_sample_event_within_its_role(stack, lambdas, model_server):
    every_function_at_work(stack, model_server)

    assert set(lambdas.running) == set(template.functions())
    assert stack.denied() == []
