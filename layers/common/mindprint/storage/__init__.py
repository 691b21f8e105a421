"""Typed records on top of the store port."""
