"""Counting on a lattice of two colours, by walking the cells of one."""
