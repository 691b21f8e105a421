"""Fakes, loopback servers and builders that the tests share."""
