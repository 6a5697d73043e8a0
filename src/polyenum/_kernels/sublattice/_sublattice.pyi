from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class Walker:
    def __new__(
        cls, tables: Any, least_order: int, order: int, rows: int, has_cycles: bool
    ) -> Walker: ...
    def root(self, number: int) -> tuple[bytes, int]: ...
    def children(self, path: NDArray[np.int32]) -> list[tuple[int, bytes, int]]: ...
    def count(
        self,
        paths: NDArray[np.int32],
        weights: NDArray[np.int32],
        descends: bool,
        work_each: int,
        control: NDArray[np.int64],
    ) -> list[tuple[int, int, int, int]]: ...
