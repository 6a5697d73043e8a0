"""The library's own exception."""


class ShapeError(ValueError):
    """Cells or text that do not make a shape.

    Examples:
        >>> from polyenum import Polyomino, ShapeError
        >>> try:
        ...     Polyomino([(0, 0), (2, 0)])
        ... except ShapeError as error:
        ...     print(error)
        the cells form 2 parts: (2, 0) is not joined to (0, 0)
    """

    __module__ = "polyenum"
