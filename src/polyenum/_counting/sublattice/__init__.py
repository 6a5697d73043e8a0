"""The sublattice method: walk the cells of one colour, and add the others by a polynomial.

docs/algorithms.md has the method, and `_kernels/sublattice/` the walk.
"""

from polyenum._counting.sublattice.plans import most_order, pays, plan, serves

__all__ = ["most_order", "pays", "plan", "serves"]
