"""A real OpenSearch: the one that `make services` started, or TEST_OPENSEARCH_URL."""

import os
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

_SCRIPT = Path(__file__).parents[2] / "scripts" / "services"


@pytest.fixture(scope="session")
def opensearch_url():
    """Mark the test `service`: it is skipped with no server, which fails CI."""
    url = os.environ.get("TEST_OPENSEARCH_URL")
    url = url or subprocess.run([_SCRIPT, "url"], capture_output=True, text=True).stdout.strip()
    if not url:
        pytest.skip("OpenSearch is not running. Run `make services`.")
    return url


@pytest.fixture
def opensearch_name(opensearch_url):
    """For MINDPRINT_OPENSEARCH_INDEX: an index of this test's own, deleted after it."""
    with scratch_index(opensearch_url) as name:
        yield name


@pytest.fixture
def opensearch_index(opensearch_url, opensearch_name):
    from mindprint.adapters.opensearch.index import OpenSearchIndex

    index = OpenSearchIndex(opensearch_url, opensearch_name)
    yield index
    index.close()


@contextmanager
def scratch_index(url):
    from opensearchpy import OpenSearch

    name = f"mindprint-test-{uuid.uuid4().hex}"
    try:
        yield name
    finally:
        with OpenSearch(url, timeout=60) as client:
            client.indices.delete(index=name, ignore_unavailable=True)
