"""Settles what is uncertain in a few natural questions."""
