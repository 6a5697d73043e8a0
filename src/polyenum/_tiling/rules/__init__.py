"""Rules that a puzzle may add to covering its board."""

from polyenum._tiling.rules.apart import Apart
from polyenum._tiling.rules.base import Rule
from polyenum._tiling.rules.chain import Chain
from polyenum._tiling.rules.clue import Clue
from polyenum._tiling.rules.colors import Colors
from polyenum._tiling.rules.degree import Degree
from polyenum._tiling.rules.no_crossing import NoCrossing
from polyenum._tiling.rules.tour import Tour

__all__ = ["Apart", "Chain", "Clue", "Colors", "Degree", "NoCrossing", "Rule", "Tour"]
