"""Cited context for a repository and for each change to it."""
