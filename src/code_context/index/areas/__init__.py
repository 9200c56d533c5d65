"""Groups of files that work together, with names and ids that hold still."""

from code_context.index.areas.model import Area, AreaMap, Parent

__all__ = ["Area", "AreaMap", "Parent"]
