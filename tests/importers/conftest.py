"""Writes files and reads them back as `observe` would. Every sample here is made up."""

import io
import json
import zipfile
from dataclasses import dataclass

import pytest

from mindprint.errors import BadInput
from mindprint.importers.batch import read_files
from mindprint.importers.options import ImportOptions


@dataclass
class Result:
    messages: list
    own: list
    warnings: str
    entries: list

    def each(self, field):
        return [getattr(message, field) for message in self.messages]

    @property
    def texts(self):
        return self.each("text")

    @property
    def said(self):
        return [(message.speaker, message.text) for message in self.messages]

    @property
    def times(self):
        return [time and time.strftime("%Y-%m-%d %H:%M") for time in self.each("time")]

    @property
    def keys(self):
        return [(message.conversation_id, message.id) for message in self.messages]


class Files:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encoded(content))
        return path

    def tree(self, name, members):
        for inner, content in members.items():
            self.write(f"{name}/{inner}", content)
        return self.folder / name

    def zipped(self, members, compression=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(data := io.BytesIO(), "w", compression) as archive:
            for inner, content in members.items():
                archive.writestr(inner, self.encoded(content))
        return data.getvalue()

    def encoded(self, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        return content.encode() if isinstance(content, str) else content

    def lines(self, *values):
        return "".join(f"{json.dumps(value)}\n" for value in values)

    def read(self, *paths, **options):
        with read_files(map(str, paths), ImportOptions(**options)) as batch:
            found = list(batch.messages())
            own = [message.text for message, is_own in found if is_own]
            warnings = "\n".join(batch.report.warnings())
            return Result([message for message, _ in found], own, warnings, batch.entries)

    def __call__(self, content, name="sample", **options):
        """With no extension, unless one is given, so that only the content can tell the format."""
        return self.read(self.write(name, content), **options)

    def refusal(self, content, name="sample", **options):
        with pytest.raises(BadInput) as refused:
            self(content, name, **options)
        return str(refused.value)


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path / "files")
