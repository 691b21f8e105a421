"""Learning: from stored messages and supplied entries to entries and patterns."""
