"""Turns the shapes of calls into dynamic axes and into the flags of `aoe`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Mapping, Sequence

from .inputs import DynamicAxes, Shapes
from .programs import Error, PathLike, note, spell_value

RECORDED_LINE = re.compile(r"([^;]+:\d+(,\d+)*(;|$))+")


def spell_shapes(shapes: Shapes) -> str:
    """As for ATC's --input_shape, which leaves out scalars."""
    return ";".join(f"{n}:{','.join(map(str, s))}" for n, s in shapes.items() if s)


def parse_shapes(line: str) -> Shapes:
    parts = (part.rpartition(":") for part in line.split(";"))
    return {name: tuple(map(int, sizes.split(","))) for name, _, sizes in parts}


def open_axes(example: Shapes, wanted: str) -> Shapes:
    """A call that differs from the example wherever `--input_shape` does."""
    call = dict(example)
    for part in wanted.split(";"):
        name, _, text = part.strip().rpartition(":")
        sizes = text.replace(" ", "").split(",")
        if len(sizes) == len(example.get(name, ())):
            # Different axes of one size, as of a square image, need two symbols.
            call[name] = tuple(
                size if given == str(size) else size + 1 + axis
                for axis, (size, given) in enumerate(zip(example[name], sizes))
            )
    return call


def find_dynamic_axes(calls: Sequence[Shapes]) -> DynamicAxes:
    """Axes that are equal in every call get one symbol."""
    symbols: dict[tuple[int, ...], str] = {}
    axes: DynamicAxes = {}
    for name, shape in calls[0].items():
        for axis in range(len(shape)):
            sizes = tuple(call[name][axis] for call in calls)
            if len(set(sizes)) > 1:
                symbol = symbols.setdefault(sizes, f"{name}_{axis}")
                axes.setdefault(name, {})[axis] = symbol
    return axes


def read_calls(path: PathLike, example: Shapes) -> list[Shapes]:
    """The shapes that `record_shapes` wrote, for each call."""
    ranks = {name: len(shape) for name, shape in example.items() if shape}
    calls = []
    for line in Path(path).read_text(encoding="utf-8-sig").split():
        call = parse_shapes(line) if RECORDED_LINE.fullmatch(line) else {}
        if "labels" not in example:
            call.pop("labels", None)
        if {name: len(shape) for name, shape in call.items()} != ranks:
            raise Error(
                f"{path}: '{line}' does not have the inputs of the example,"
                f" which are {spell_shapes(example)}"
            )
        calls.append(call)
    return calls


def cover_shapes(calls: Sequence[Shapes]) -> Shapes:
    """Without gears, every call must be padded to these."""
    return {
        name: tuple(map(max, zip(*(call.get(name, ()) for call in calls))))
        for name in calls[0]
    }


def spell_shape_flags(
    example: Shapes, calls: Sequence[Shapes], workspace: Path
) -> dict[str, Any]:
    """The flags for the inputs that `example` has."""
    calls = [{name: call.get(name, ()) for name in example} for call in calls]
    flags: dict[str, Any] = {
        "input_shape": spell_shapes(cover_shapes([example, *calls]))
    }
    if any(call != example for call in calls):
        flags["observed_shapes"] = workspace / "shapes.txt"
        lines = "".join(f"{spell_shapes(call)}\n" for call in calls)
        flags["observed_shapes"].write_text(lines, encoding="utf-8")
    elif calls:
        note("the recorded shapes never change, so the model needs no gears")
    return flags


def list_wanted_calls(example: Shapes, flags: Mapping[str, Any]) -> list[Shapes]:
    """Made-up calls that open each axis which the flags may change."""
    calls = [open_axes(example, spell_value(flags.get("input_shape") or ""))]
    may_batch = re.search("batch|all", spell_value(flags.get("allow")))
    has_batch = len({shape[0] for shape in example.values() if shape}) == 1
    if has_batch and (may_batch or flags.get("objective") == "throughput"):
        calls.append({n: s and (s[0] + 1, *s[1:]) for n, s in example.items()})
    return calls
