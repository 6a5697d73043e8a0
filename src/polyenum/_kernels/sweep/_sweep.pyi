from typing import Protocol, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

_Key: TypeAlias = tuple[int, ...]

class _Stage(Protocol):
    @property
    def row(self) -> int: ...
    @property
    def first(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def tasks(self) -> int: ...
    @property
    def shards(self) -> int: ...

@disjoint_base
class Automaton:
    @property
    def order(self) -> int: ...
    @property
    def positions(self) -> int: ...
    @property
    def words(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def most_rows(self) -> int: ...
    def starts(self) -> list[tuple[_Key, int]]: ...
    def describe(
        self, position: int, key: _Key
    ) -> tuple[int, list[int], list[tuple[_Key, int]]]: ...

@final
class KeptTables:
    def __sizeof__(self) -> int: ...

def first_parcel(automaton: Automaton) -> bytes: ...
def advance(
    automaton: Automaton,
    stage: _Stage,
    following: _Stage,
    parcels: list[bytes],
    tables: KeptTables,
    allowance: int,
    control: NDArray[np.int64],
) -> tuple[list[bytes], int, int, dict[tuple[int, int], int]]: ...
