"""Checks that each part can do its job, and names the fix where one cannot."""
