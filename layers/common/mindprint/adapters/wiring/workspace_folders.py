"""Opens a folder of this machine as a workspace."""

from collections.abc import Callable

from mindprint.adapters.workspaces.folder import Folder
from mindprint.settings import Settings
from mindprint.signals.ports import Workspace


def build(_: Settings) -> Callable[[str], Workspace]:
    return Folder
