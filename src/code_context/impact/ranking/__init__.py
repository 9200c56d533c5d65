"""Ranks the files that a change leaves alone by how likely they are to belong to it."""
