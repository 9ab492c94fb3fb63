"""What the analysis keeps of a file, once its syntax tree is gone."""

from __future__ import annotations

import ast
from enum import Enum
from typing import NamedTuple

from .reading.source import Source

LONGEST_CODE = 160


class Kind(Enum):
    """In the order of the page. The values are keys of the catalogue."""

    EXTENSION = "kind-extension"
    UNSUPPORTED = "kind-unsupported"
    WARNING = "kind-warning"
    POSSIBLE = "kind-possible"
    UNKNOWN = "kind-unknown"
    CUDA = "kind-cuda"
    PRECISION = "kind-precision"
    PERFORMANCE = "kind-performance"
    AFFINITY = "kind-affinity"


class Place(NamedTuple):
    file: str
    start: int | str
    end: int | str
    code: str = ""
    owner: str = ""  # The function, the class or the module.


WHOLE_PROJECT = Place("NA", "NA", "NA")


class Finding(NamedTuple):
    kind: Kind
    name: str
    tip: str
    place: Place


class Use(NamedTuple):
    """A name that is called, derived from, or passed on."""

    name: str  # As names.py resolves it.
    attribute: str  # The word after the last dot, even if `name` is not known.
    is_called: bool
    # The arguments by position and keyword: a constant's repr, or a name's last word.
    arguments: dict[int | str, str]
    place: Place


def locate(source: Source, node: ast.AST, owner: str = "") -> Place:
    start, end = source.get_lines(node)
    code = source.lines[start - 1].strip()[:LONGEST_CODE].decode(errors="ignore")
    return Place(source.name, start, end, code, owner)
