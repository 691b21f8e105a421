"""Changes to a host's own files. Each touches only what is Mindprint's, and can be undone."""

import json
import re
import shutil
from collections.abc import Callable, MutableMapping
from copy import deepcopy
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import Any

import tomlkit

from mindprint.errors import BadInput, MindprintError
from mindprint.runtime.files import replacing

Config = MutableMapping[str, Any]
_SECRET = re.compile(r'((?:KEY|TOKEN|SECRET|PASSWORD)"?\s*[:=]\s*")[^"]+', re.IGNORECASE)
_OUR_HOOK = re.compile(r"""\bmindprint(?:\.exe)?["']? hook """)


@dataclass(frozen=True)
class Edit:
    path: Path
    rewrite: Callable[[str], str]
    """From the file's text to its new text. No text is no file."""

    def diff(self) -> str:
        old, new = (_SECRET.sub(r"\1...", text).splitlines() for text in self._texts())
        return "\n".join(unified_diff(old, new, str(self.path), str(self.path), n=2, lineterm=""))

    def is_needed(self) -> bool:
        old, new = self._texts()
        return old != new

    def apply(self) -> None:
        """It reads again, since a running host may have written while the user was deciding."""
        target, (_, text) = self.path.resolve(), self._texts()
        try:
            if not text:
                return target.unlink(missing_ok=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as draft:
                draft.write(text.encode())
                if target.exists():
                    shutil.copymode(target, draft.name)
        except OSError as error:
            raise MindprintError(f"Cannot write {self.path}: {error.strerror}.") from None

    def _texts(self) -> tuple[str, str]:
        try:
            old = self.path.read_bytes().decode("utf-8-sig") if self.path.exists() else ""
            return old, self.rewrite(old)
        except (OSError, ValueError) as error:
            raise BadInput(f"{self.path}: {error}. Mend it, and run this again.") from None
        except (AttributeError, TypeError):
            raise BadInput(
                f"{self.path}: its servers or hooks are not of the usual shape."
            ) from None


def whole_file(path: Path, text: str) -> Edit:
    return Edit(path, lambda _: text)


def server_entry(path: Path, section: str, server: dict[str, Any] | None) -> Edit:
    """With no server, it is taken out. An `env` that the user gave it stays."""

    def change(config: Config) -> None:
        servers = config.get(section, {})
        if server:
            kept = {k: v for k, v in servers.get("mindprint", {}).items() if k == "env"}
            entry = server | kept
            if section not in config:
                config[section] = {"mindprint": entry}
            elif servers.get("mindprint") != entry:
                servers["mindprint"] = entry
        elif "mindprint" in servers:
            del servers["mindprint"]
            if not servers:
                config.pop(section, None)

    return _of_config(path, change)


def hook_entries(path: Path, hooks: dict[str, dict[str, Any]]) -> Edit:
    """`hooks` are by event. Any other hook of Mindprint's is taken out."""

    def change(config: Config) -> None:
        events = config.get("hooks", {})
        for event in dict.fromkeys([*hooks, *events]):
            groups, wanted = events.get(event, []), [hooks[event]] if event in hooks else []
            ours = [hook for group in groups for hook in group.get("hooks", []) if _is_ours(hook)]
            if ours == wanted:
                continue
            kept = [
                group | {"hooks": others} if others else group
                for group in groups
                if (others := [each for each in group.get("hooks", []) if not _is_ours(each)])
                or not group.get("hooks")
            ]
            events[event] = kept + [{"hooks": [each]} for each in wanted]
            config["hooks"] = events
            if not events[event]:
                del events[event]
            if not events:
                del config["hooks"]

    return _of_config(path, change)


def _is_ours(hook: Config) -> bool:
    return bool(_OUR_HOOK.search(hook.get("command", "")))


def _of_config(path: Path, change: Callable[[Config], None]) -> Edit:
    def of_toml(text: str) -> str:
        change(config := tomlkit.parse(text))
        return tomlkit.dumps(config)

    def of_json(text: str) -> str:
        before = json.loads(text.strip() or "{}")
        change(config := deepcopy(before))
        if config == before:
            return text
        indent = re.search(r"\n([ \t]+)", text)
        written = json.dumps(config, indent=indent[1] if indent else 2, ensure_ascii=False)
        # Half of an emoji, which a host may have saved, is valid only as an escape.
        return f"{written}\n".encode(errors="backslashreplace").decode() if config else ""

    return Edit(path, of_toml if path.suffix == ".toml" else of_json)
