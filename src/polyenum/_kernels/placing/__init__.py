"""Where pieces can lie on a board."""
