import numpy as np
from numpy.typing import NDArray

def cover(
    forms: NDArray[np.int32],
    width: int,
    height: int,
    shift: int,
    classes: int,
    bans: NDArray[np.int32],
    control: NDArray[np.int64],
) -> tuple[list[list[int]] | None, int]: ...
