from collections.abc import Mapping
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from polyenum._kernels.sweep._sweep import Automaton

LEFT_WALL: int
RIGHT_WALL: int
FIRST_ROW: int
MOST_FACES: int
SIZE_LIMIT: int
ROW_LIMIT: int
NO_LIMIT: int

def tree_bytes(phases: int, slots: int, rows: int) -> int | None: ...

@final
class Plane(Automaton):
    def __new__(
        cls, order: int, rows: int, most_rows: int, phases: Any, options: Mapping[str, int]
    ) -> Self: ...
    def grow_trees(
        self, phase: int, links: NDArray[np.int32], walls: NDArray[np.uint8]
    ) -> None: ...
