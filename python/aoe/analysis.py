"""`aoe-advisor analyze` and `aoe-accuracy compare`."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from . import exporting
from .inputs import name_arrays, to_numpy
from .programs import PathLike, run
from .results import Fields, Result, read_fields


class Advice(Result):
    """`findings` has the most important one first."""

    def __init__(self, data: Fields, summary: str, report: Path) -> None:
        super().__init__(data, summary, report)
        self.findings: list[Fields] = data.get("advice", [])


class Comparison(Result):
    """`first_fault` is the name of the first guilty operator, or None."""

    def __init__(self, data: Fields, summary: str, report: Path) -> None:
        super().__init__(data, summary, report)
        self.first_fault: str | None = data.first_fault
        self.faults: list[Fields] = data.faults


def advise(profile: PathLike, *, output: PathLike = "advice", **flags: Any) -> Advice:
    """Finds why a profiled job is slow. Other keywords are flags of `aoe-advisor`."""
    Path(output).mkdir(parents=True, exist_ok=True)
    # The advisor names its files by the time, so each run gets a folder of its own.
    folder = Path(tempfile.mkdtemp(prefix="run_", dir=output))
    flags.update(data_dir=profile, output_dir=folder)
    try:
        summary = run("aoe-advisor", ["analyze", "all"], flags)
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()
    (report,) = folder.glob("ma_advisor_*.html")
    return Advice(read_fields(report.with_suffix(".json")), summary, report)


def prepare_models(
    models: dict[str, Any], inputs: Any, workspace: Path
) -> dict[str, Any]:
    """Exports the modules and saves the inputs. Returns the flags that name them."""
    import numpy as np

    flags: dict[str, Any] = {}
    for flag, model in models.items():
        flags[flag] = model
        if not exporting.is_path(model):
            flags[flag] = workspace / f"{flag.split('_')[0]}.onnx"
            exporting.export(
                model, exporting.match_type(model, inputs), flags[flag], {}
            )
    golden = models["golden_path"]
    is_file = exporting.is_path(golden)
    named = name_arrays(inputs) if is_file else exporting.name_inputs(golden, inputs)
    flags["input_data"] = workspace / "inputs.npz"
    np.savez(flags["input_data"], **{n: to_numpy(t) for n, t in named.items()})
    return flags


def compare(
    target: Any,
    golden: Any,
    example_inputs: Any = None,
    *,
    output: PathLike = "comparison",
    **flags: Any,
) -> Comparison:
    """Compares two dumps or models. Other keywords are flags of `aoe-accuracy`.

    A model is a `torch.nn.Module` or an ONNX file, and runs on `example_inputs`.
    """
    given = {"target_path": target, "golden_path": golden}
    if example_inputs is not None or not all(map(exporting.is_path, given.values())):
        workspace = exporting.make_workspace("compare", Path(output))
        given = prepare_models(given, example_inputs, workspace)
    flags.update(given, output_path=output)
    summary = run("aoe-accuracy", ["compare"], flags)
    data = read_fields(Path(output, "result.json"))
    return Comparison(data, summary, Path(output, "report.html"))
