"""One tiling by many different pieces, found without listing their placements."""
