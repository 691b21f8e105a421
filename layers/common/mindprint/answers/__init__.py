"""Answers a question as the principal would, and says how far that can be trusted."""
