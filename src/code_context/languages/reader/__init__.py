"""Turns a syntax tree into facts, the same way for every language."""
