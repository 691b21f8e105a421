"""Fixtures for every test. Everything that they start binds 127.0.0.1."""

import os
import uuid
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

from mindprint.adapters import sqlite_database
from mindprint.bootstrap import build_services
from mindprint.runtime.settings import Settings
from tests.support.builders import FakeClock, mind_on
from tests.support.command_line import CommandLine
from tests.support.http_api import HttpApi
from tests.support.loopback import serving
from tests.support.model_server import ModelServer
from tests.support.scripted_engine import ScriptedEngine, read_reasons

pytest_plugins = ["tests.support.opensearch"]

# Names a real DynamoDB endpoint for the contract suite; its credentials are then left alone.
REAL_DYNAMODB = os.environ.get("TEST_DYNAMODB_ENDPOINT")

for name in list(os.environ):
    if name.startswith(("MINDPRINT_", "OPENAI_")):
        del os.environ[name]
os.environ |= {
    "AWS_EC2_METADATA_DISABLED": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "SAM_CLI_TELEMETRY": "0",
    "OMP_NUM_THREADS": "1",
    "MINDPRINT_WARM_UP": "0",
}
if not REAL_DYNAMODB:
    for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN"):
        os.environ.pop(name, None)
    os.environ |= {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
    }

# No test cuts the power, so none need wait for the disk. Commands in their own process still do.
sqlite_database.SYNCHRONOUS = "OFF"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and item.get_closest_marker("service"):
        report.outcome = "failed"
        report.longrepr = f"A service test may not be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINDPRINT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def moto_url():
    from tests.support.moto_server import serving_moto

    with serving_moto() as url:
        yield url


@pytest.fixture
def dynamodb_store(request):
    from mindprint.adapters.aws.dynamodb_store import DynamoDbStore

    endpoint = REAL_DYNAMODB or request.getfixturevalue("moto_url")
    store = DynamoDbStore(f"mindprint-test-{uuid.uuid4().hex}", endpoint)
    store._items.create_table(billing_mode="PAY_PER_REQUEST", wait=True)
    yield store
    store._items.delete_table()


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def plain_reader(engine):
    """In place of the trained reader, whose choices a test of plumbing must not rest on."""
    read_reasons(engine)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def services(home, engine, clock):
    """SQLite, the laptop index and the real local models; `engine` can script any task."""
    return replace(build_services(Settings(home=home, warm_up=False)), engine=engine, clock=clock)


@pytest.fixture(params=["sqlite", "dynamodb"])
def each_store(request, services):
    """`services`, once on each store."""
    if request.param == "sqlite":
        return services
    return replace(services, store=request.getfixturevalue("dynamodb_store"))


@pytest.fixture
def mind(services):
    return mind_on(services)


@pytest.fixture
def api(services):
    return HttpApi(services)


@pytest.fixture
def cli(home):
    return CommandLine(home)


@pytest.fixture
def model_server(monkeypatch):
    """Sets the environment to choose the `openai` engine on a scripted server."""
    server = ModelServer()
    with serving(server) as url:
        server.url = f"{url}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("MINDPRINT_MODEL", "scripted")
        yield server
