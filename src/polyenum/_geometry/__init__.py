"""Where a shape lies in space: its outline in the plane, and its surface as a solid."""
