"""Watches the shapes of a real run."""

from __future__ import annotations

import atexit
import functools
import math
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Mapping, Sequence

from .call_sites import CallSites
from .inputs import get_shapes, list_tensors, name_arguments
from .programs import Error, PathLike
from .shapes import spell_shapes

REPORT_NAME = "msft_dynamic_shape_analysis_report.csv"
SHAPES_NAME = "observed_shapes.txt"
MOST_LINES = 10_000


class ShapeRecord:
    """The context manager that `record_shapes` returns."""

    def __init__(self, model: Any, folder: PathLike) -> None:
        self.model = model
        self.report = Path(folder, REPORT_NAME).absolute()
        self.shapes_file = Path(folder, SHAPES_NAME).absolute()
        self._sites = CallSites()
        self._calls: dict[Any, Counter[str]] = defaultdict(Counter)
        self._undo = ExitStack()
        self._depth = 0

    @property
    def calls(self) -> Counter[str]:
        """How often the model got each set of shapes, in ATC's syntax."""

        def count_parameters(module: Any) -> int:
            return sum(parameter.numel() for parameter in module.parameters())

        model = max(self._calls, key=count_parameters, default=None)
        return self._calls.get(model, Counter())

    @property
    def dynamic_calls(self) -> list[dict[str, Any]]:
        """The rows of the report."""
        return self._sites.list_dynamic()

    def save_shapes(self, path: Path) -> Path:
        """Writes a line for each call. Many calls are thinned in proportion."""
        calls = self.calls
        if not calls:
            raise Error("the model was not called inside record_shapes")
        share = min(1, MOST_LINES / sum(calls.values()))
        lines = (f"{line}\n" * math.ceil(n * share) for line, n in calls.items())
        path.write_text("".join(lines), encoding="utf-8")
        return path

    def __repr__(self) -> str:
        calls = self.calls
        return (
            f"Calls of the model: {sum(calls.values())}. Sets of shapes: {len(calls)}."
            f" Calls of PyTorch with dynamic shapes: {len(self.dynamic_calls)}."
            f" See {self.report}"
        )

    def start(self) -> ShapeRecord:
        """Records until the program ends, in place of a `with` block."""
        atexit.register(self.__enter__().__exit__)
        return self

    def __enter__(self) -> ShapeRecord:
        # A folder that cannot be made must not be found only after a long run.
        self.report.parent.mkdir(parents=True, exist_ok=True)
        if self.model is None:
            self._watch_all_modules()
        else:
            self._watch_model()
        self._undo.enter_context(self._sites.watch())
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        self._sites.write_report(self.report)
        self.shapes_file.unlink(missing_ok=True)
        if self.calls:
            self.save_shapes(self.shapes_file)
        print(self, file=sys.stderr)

    def _add_call(
        self, module: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]
    ) -> None:
        self._sites.begin_step()
        tensors = list_tensors(name_arguments(module.forward, arguments, keywords))
        if line := spell_shapes(get_shapes(tensors)):
            self._calls[module][line] += 1

    def _watch_model(self) -> None:
        """Hooks see keywords only from PyTorch 2, and miss a direct `forward()`."""
        model, forward = self.model, self.model.forward

        @functools.wraps(forward)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            self._add_call(model, arguments, keywords)
            return forward(*arguments, **keywords)

        if "forward" in vars(model):
            self._undo.callback(setattr, model, "forward", forward)
        else:
            self._undo.callback(delattr, model, "forward")
        model.forward = watched

    def _watch_all_modules(self) -> None:
        from torch.nn import Module

        call = Module.__call__

        def watched(module: Any, *arguments: Any, **keywords: Any) -> Any:
            # A loss or a transform has no parameters, and does not begin a step.
            if self._depth == 0 and next(module.parameters(), None) is not None:
                self._add_call(module, arguments, keywords)
            self._depth += 1
            try:
                return call(module, *arguments, **keywords)
            finally:
                self._depth -= 1

        self._undo.callback(setattr, Module, "__call__", call)
        Module.__call__ = watched


def record_shapes(model: Any = None, folder: PathLike = ".") -> ShapeRecord:
    """Watches a `torch.nn.Module` in a `with` block, on any device.

    At the block's end it writes PyTorch Analyse's report of dynamic shapes, and the
    model's shapes for `tune`. Without `model`, it takes the largest one that is called.
    """
    return ShapeRecord(model, folder)
