"""The `mindprint` command."""
