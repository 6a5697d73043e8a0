from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Surrounder:
    def __init__(
        self,
        forms: NDArray[np.int32],
        halos: NDArray[np.int32],
        beside: NDArray[np.int32],
        reach: int,
    ) -> None: ...
    def ban(self, rank: int, pairs: NDArray[np.int32]) -> None: ...
    def surround(
        self,
        fixed: Sequence[tuple[int, int, int]],
        rings: int,
        solid: int,
        most_work: int,
        control: NDArray[np.int64],
    ) -> tuple[list[tuple[int, int, int, int]] | None, int]: ...
