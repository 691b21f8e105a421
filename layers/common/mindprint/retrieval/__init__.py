"""Retrieval: the entries, patterns and messages that bear on a question."""
