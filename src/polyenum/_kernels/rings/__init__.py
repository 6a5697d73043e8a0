"""Rings of copies round one copy of a shape."""
