from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class SiteTable:
    def __new__(
        cls, sites: list[tuple[int, int, int, int]], torus: tuple[int, int, int] | None
    ) -> SiteTable: ...
    def look_up(self, sites: NDArray[np.int64], numbers: NDArray[np.int64]) -> None: ...
    def lay(
        self,
        piece: int,
        ways: list[tuple[tuple[int, int, int, int], ...]],
        anchors: NDArray[np.int64],
        trial: int,
        trials: NDArray[np.int64],
    ) -> tuple[int, list[tuple[int, tuple[int, ...]]]]: ...
