"""Solves Baekjoon problem 17143, 낚시왕 (Fishing King).

A case is its text, the path of a file, or ``(rows, cols, sharks)``. Each shark is five integers, as in
the input: its row, column, speed, direction (1 up, 2 down, 3 right, 4 left) and size.

>>> solve((2, 3, [(1, 3, 1, 4, 7)]))
7
"""

import os
from collections.abc import Iterable

from . import _native
from ._native import __version__

__all__ = ["Error", "__version__", "solve", "solve_many", "validate"]

_Case = str | bytes | os.PathLike[str] | tuple[int, int, Iterable[Iterable[int]]]


class Error(ValueError):
    """A case is damaged, or past a limit.

    ``kind`` is a stable name for the cause, such as ``"out_of_range"``. ``line`` and ``column`` count
    from 1, and are None where there is no place in a text. ``index`` counts from 0, and says which of
    the cases of `solve_many` it is.
    """

    def __init__(
        self,
        message: str,
        kind: str = "",
        line: int | None = None,
        column: int | None = None,
        index: int | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.line = line
        self.column = column
        self.index = index


def _read_if_path(case: _Case) -> _Case:
    """Return a file's contents for a path, and any other case unchanged. A `str` is always a case's text."""
    if isinstance(case, (str, bytes, tuple)) or not isinstance(case, os.PathLike):
        return case
    with open(case, "rb") as file:
        return file.read()


def solve(case: _Case) -> int:
    """Return the total size of the sharks that the angler catches, or raise `Error`."""
    return _native.solve(_read_if_path(case))


def solve_many(cases: Iterable[_Case]) -> list[int]:
    """Solve the cases on every core, with the GIL released. Raise `Error` for the first bad one."""
    if isinstance(cases, (str, bytes, bytearray)):
        raise TypeError("expected many cases, not the text of one")
    return _native.solve_many(map(_read_if_path, cases))


def validate(case: _Case) -> None:
    """Raise `Error` unless the case is within the statement's limits, and a text is canonical."""
    _native.validate(_read_if_path(case))
