from typing import Any, final

import numpy as np
from numpy.typing import NDArray

MOST_CELLS: int
MOST_POCKET: int
OFF_BOARD: int

@final
class Beam:
    work: int
    is_over: bool
    is_whole: bool
    def __init__(self, tables: Any, control: NDArray[np.int64]) -> None: ...
    def restart(self, plan: Any) -> None: ...
    def advance(
        self, until: int, control: NDArray[np.int64]
    ) -> tuple[bool, list[tuple[int, int]]]: ...
