import pytest

from tests.faults.scenario import with_plain_models


@pytest.fixture
def services(services):
    """These tests are about plumbing, so no real model is loaded."""
    return with_plain_models(services)
