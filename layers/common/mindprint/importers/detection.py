"""Tells a file's format from its content."""

from mindprint.importers.formats import FORMATS, Format
from mindprint.importers.readers import table
from mindprint.importers.reading import Reading


def format_of(reading: Reading) -> Format | None:
    return FORMATS[reading.options.format or ("csv" if table.fits(reading) else "json")]
