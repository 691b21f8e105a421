"""When one entry replaces another, and what a caller may see of it. No I/O."""

from mindprint.entries.records import Entry, Statement

NEAREST_COMPARED = 3


def can_contradict(statement: Statement, entry: Entry) -> bool:
    """Two positions for two stated contexts are no contradiction, nor two sides of one message."""
    if entry.ruling == "rejected":
        return False
    if any(known.origin == statement.origin for known in entry.statements):
        return False
    pairs = zip(statement.setting.key, entry.lead.setting.key, strict=True)
    return not any(new and old and new != old for new, old in pairs)


def is_later(first: Entry, second: Entry) -> bool:
    """By message time. Of two said at one moment, the caller passes the newer arrival first."""
    return first.time >= second.time


def as_seen(entry: Entry, *, sees_private: bool) -> Entry | None:
    """The entry as if private messages had never been observed, for a caller who may not see them.

    Sharing an entry shares its wording, but never the quotes of private messages.
    """
    if sees_private:
        return entry
    if entry.sharing == "hidden":
        return None
    if entry.sharing == "shared":
        return entry
    public = [statement for statement in entry.statements if not statement.private]
    return entry.but(statements=public) if public else None
