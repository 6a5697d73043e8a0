"""Shapes at rest: their sites packed into records, one at a time or many at once."""
