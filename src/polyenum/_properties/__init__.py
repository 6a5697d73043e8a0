"""The table of properties, and what is known of their values without a search."""
