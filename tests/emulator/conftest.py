"""Runs the functions that `sam build` made, under AWS's runtime interface emulator."""

import os

import pytest

from benchmarks.emulator import BUILD, Emulator
from tests.support.stack import deployed


@pytest.fixture(autouse=True)
def _built():
    if not os.environ.get("TEST_BUILT_FUNCTIONS"):
        pytest.skip("`make test-aws` builds the functions and runs this.")


class Emulated:
    """Starts each function at its first invocation."""

    def __init__(self, folder):
        self.running = {}
        self._folder = folder

    def __call__(self, function, environment, event):
        if function not in self.running:
            code = BUILD / f"{function.title().replace('_', '')}Function"
            log = self._folder / f"{function}.log"
            self.running[function] = Emulator(code, environment, log)
        return self.running[function].invoke(event)

    def logs(self):
        return "".join(each.read_text() for each in self._folder.glob("*.log"))


@pytest.fixture
def lambdas(tmp_path):
    emulated = Emulated(tmp_path)
    yield emulated
    for each in emulated.running.values():
        each.close()


@pytest.fixture
def stack(lambdas, moto_url, model_server, opensearch_url, opensearch_name):
    with deployed(lambdas, moto_url, model_server.url, opensearch_url, opensearch_name) as stack:
        yield stack
