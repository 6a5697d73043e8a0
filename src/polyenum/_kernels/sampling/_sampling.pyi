import numpy as np
from numpy.typing import NDArray

def walk(
    neighbours: NDArray[np.int64],
    moves: NDArray[np.int64],
    kind_count: int,
    first: NDArray[np.int64],
    seed: int,
    cycles: int,
    shapes: NDArray[np.int64],
    control: NDArray[np.int64],
) -> None: ...
