"""What other capabilities hold of a principal, beyond entries and patterns."""

from mindprint.patterns.merge.history import scrub_merge_history
from mindprint.services import Services


def drop_copies(services: Services, principal: str) -> None:
    """Remove wording that was copied from entries or patterns that are now gone."""
    scrub_merge_history(services, principal)


def drop_holdings(services: Services, principal: str) -> None:
    """Remove what is kept outside the principal's partition."""
