from typing import final

from typing_extensions import disjoint_base

from polyenum._kernels.sweep._sweep import Automaton

@disjoint_base
class Fixed(Automaton):
    def __init__(self, order: int, width: int) -> None: ...

@final
class AxisMirror(Fixed): ...

@final
class TallDiagonalMirror(Fixed): ...

@final
class WideDiagonalMirror(Fixed): ...

@final
class HalfTurn(Fixed): ...
