"""Questions about a shape: its superforms, its multiples, its coronas, and what it tiles."""

from polyenum._studies.heesch import coronas, heesch_number
from polyenum._studies.multiples import common_multiple
from polyenum._studies.plane import tile_plane
from polyenum._studies.rectangles import rectangles
from polyenum._studies.superforms import superforms

__all__ = ["common_multiple", "coronas", "heesch_number", "rectangles", "superforms", "tile_plane"]
