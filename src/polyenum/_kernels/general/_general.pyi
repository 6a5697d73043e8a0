from collections.abc import Collection, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class Tables:
    def __new__(
        cls,
        links: Sequence[Any],
        moves: Sequence[Any],
        diagonal: Sequence[bool],
        sides: Sequence[int],
        subgroups: Sequence[tuple[int, int]],
        leans: bool,
    ) -> Tables: ...

def measure(
    tables: Tables,
    records: NDArray[np.uint8],
    name: str,
    out: NDArray[np.int32],
    control: NDArray[np.int64],
) -> None: ...
def count_fixed(
    tables: Tables, order: int, deal_depth: int, share: int, shares: int, control: NDArray[np.int64]
) -> int: ...

@final
class Walker:
    def __new__(
        cls,
        tables: Tables,
        order: int,
        coords: NDArray[np.int32],
        frames: NDArray[np.int32],
        filters: Sequence[tuple[str, Collection[int]]],
        most_sides: Sequence[int],
        hereditary: str | None,
        room: tuple[int, int, bool],
        record_length: int,
    ) -> Walker: ...
    def walk(
        self,
        paths: NDArray[np.uint16],
        depth: int,
        row_length: int,
        keys: Sequence[str],
        control: NDArray[np.int64],
    ) -> memoryview | int: ...
