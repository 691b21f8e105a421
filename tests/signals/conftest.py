import pytest

from mindprint.memory.signals.tasks import JudgeRepeat, ProposeCandidates, VerifyCandidate
from tests.support.index_server import KEY, NETWORK, EarlierIndexServer, IndexServer
from tests.support.loopback import serving

PROFILE = """Name: Ana Ruiz
- Works as a marine biologist.
- Lives in Valparaíso.
- Speaks fluent Korean.
- Looking for a React developer for a reef-mapping tool.
- Looking for a cello teacher.
"""


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir()

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def __fspath__(self):
        return str(self.path)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "workspace")


@pytest.fixture
def profile(folder):
    """Three facts and two wants."""
    folder.write("USER.md", PROFILE)
    return folder


@pytest.fixture
def credulous(engine):
    """A model that proposes every line, agrees to everything and sees no repeat."""

    def kind_of(text):
        if text.startswith("Might"):
            return "unclear"
        return "signal" if "ook" in text or "want" in text.lower() else "premise"

    def every_line(task):
        return {
            "candidates": [
                {
                    "number": line.number,
                    "quote": line.text,
                    "kind": kind_of(line.text),
                    "confidence": 1,
                }
                for line in task.lines
                if line.label != "Name"
            ]
        }

    engine.on(ProposeCandidates, every_line)
    engine.on(VerifyCandidate, {"reasoning": "", "verdict": "holds"})
    engine.on(JudgeRepeat, {"reasoning": "", "repeats": None})
    return engine


@pytest.fixture
def next_night(mind, clock, folder):
    def run(**options):
        clock.advance(days=1)
        return mind.memory_signal(folder, **options)

    return run


@pytest.fixture
def reply(mind):
    """Answers the question that is due."""

    def give(module, response, to=mind):
        turn = to.conversation(module=module)
        return to.conversation(
            session_id=turn.session_id, probe_id=turn.probe.id, response=response
        )

    return give


def _enrolled(mind, folder, server):
    with serving(server) as url:
        server.url = f"{url}/mcp"
        mind.add_workspace(
            folder, graph="index", index_url=server.url, network=NETWORK, index_key=KEY
        )
        yield server


@pytest.fixture
def index(mind, folder):
    """The principal is enrolled, with this server as their graph."""
    yield from _enrolled(mind, folder, IndexServer())


@pytest.fixture
def earlier_index(mind, folder):
    yield from _enrolled(mind, folder, EarlierIndexServer())
