"""The trees of Redelmeier's method, of shapes and of orbits, which counts and listings walk."""
