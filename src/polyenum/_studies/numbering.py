"""Sites as single integers, which is how the kernels of the studies take them."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Sites = NDArray[np.int64]  # a row of x, y, z and class for each


class Numbering:
    """Numbers the sites of a box from 0, class fastest, so that a translation is an addition."""

    def __init__(self, sides: Iterable[int], classes: int) -> None:
        self._shape = (*map(int, sides), classes)
        self._strides = np.array([math.prod(self._shape[axis + 1 :]) for axis in range(4)])
        self.size = math.prod(self._shape)

    def numbers(self, sites: ArrayLike) -> NDArray[np.int64]:
        return np.asarray(sites @ self._strides)

    def sites(self, numbers: ArrayLike) -> Sites:
        return np.stack(np.unravel_index(np.asarray(numbers), self._shape), axis=-1)
