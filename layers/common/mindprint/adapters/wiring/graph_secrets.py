"""Chooses where the keys to outside graphs are kept."""

from mindprint.settings import Settings
from mindprint.signals.ports import Secrets


def build(settings: Settings) -> Secrets:
    if settings.secret_prefix or settings.table:
        from mindprint.adapters.workspaces.on_aws import ManagedSecrets

        return ManagedSecrets(settings.secret_prefix)
    from mindprint.adapters.workspaces.on_disk import DiskSecrets

    return DiskSecrets(settings.data_folder() / "secrets")
