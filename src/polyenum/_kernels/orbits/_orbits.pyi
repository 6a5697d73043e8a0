from collections.abc import Callable, Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Walker:
    def __new__(
        cls,
        links: NDArray[np.int32],
        voltages: NDArray[np.uint8],
        sizes: NDArray[np.int32],
        roots: NDArray[np.int32],
        products: NDArray[np.uint8],
        order: int,
    ) -> Walker: ...
    def keep_in_box(self, extents: NDArray[np.int16], most_sides: Iterable[int]) -> None: ...
    def count_boxes(self, counts: NDArray[np.uint64]) -> None: ...
    def keep_outline(self, perimeter: int, site_perimeter: int) -> None: ...
    def count_cycles(
        self, joints: NDArray[np.uint8], snakes: bool, counts: NDArray[np.uint64]
    ) -> None: ...
    def draw(
        self,
        places: NDArray[np.int16],
        extents: NDArray[np.int16],
        classes: int,
        least: int,
        rows: NDArray[np.uint8],
        orders: NDArray[np.uint8],
        take: Callable[[int], None],
    ) -> None: ...
    def walk(
        self, deal_depth: int, share: int, shares: int, control: NDArray[np.int64]
    ) -> list[int]: ...
    def nodes(self, control: NDArray[np.int64]) -> int: ...
    def nodes_at(self, depth: int, control: NDArray[np.int64]) -> int: ...
