"""Follows names and types across files, once for every language. Each module adds one layer to the linker:

memo → names → types → members → calls → evaluate, and `edges` asks it about each use in a file.
"""
