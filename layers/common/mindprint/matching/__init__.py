"""Finds the nearest known things by meaning, without waiting for the search index."""
