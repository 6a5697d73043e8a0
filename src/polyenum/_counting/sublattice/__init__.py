"""The sublattice method: walk the cells of one colour, and add the others by a polynomial.

docs/algorithms.md has the method, and `_kernels/sublattice/` the walk.
"""

from polyenum._counting.sublattice.plans import cost, most_order, plan, serves

__all__ = ["cost", "most_order", "plan", "serves"]
