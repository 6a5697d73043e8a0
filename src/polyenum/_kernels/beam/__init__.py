"""One tiling by many different pieces, found by a beam search."""
