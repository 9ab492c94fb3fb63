"""`aoe`, for a module or an ONNX file."""

from __future__ import annotations

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping

from . import exporting
from .inputs import get_shapes, split_arguments, to_numpy
from .programs import Error, PathLike, run, spell_value
from .recording import ShapeRecord
from .results import Fields, Result, read_fields
from .shapes import find_dynamic_axes, list_wanted_calls, read_calls, spell_shape_flags


@dataclass(frozen=True)
class Plan:
    """One way to compile the model. `data` has all its fields of result.json."""

    name: str
    time_us: float
    # "predicted" or "measured"
    source: str
    # The baseline's time for a sample, divided by this plan's. None without a time.
    speedup: float | None
    needs: list[str]
    model: Path = field(repr=False)
    atc_flags: list[str] = field(repr=False)
    command: str = field(repr=False)
    data: Fields = field(repr=False)


def make_plan(plan: Fields, baseline: Fields) -> Plan:
    speedup = None
    if plan.time_us and baseline.time_us:
        samples = max(plan.batch, 1) / max(baseline.batch, 1)
        speedup = baseline.time_us / plan.time_us * samples
    return Plan(
        name=plan.name,
        time_us=plan.time_us,
        source=plan.source,
        speedup=speedup,
        needs=plan.needs,
        model=Path(plan.model),
        atc_flags=plan.atc_flags,
        command=plan.command,
        data=plan,
    )


class Tuning(Result):
    """The plans, with the baseline first."""

    def __init__(self, result: Fields, summary: str) -> None:
        data = result.report
        super().__init__(data, summary, Path(result.report_folder, "report.html"))
        self.plans = [make_plan(plan, data.plans[0]) for plan in data.plans]
        self.best = next((p for p in self.plans if p.name == data.chosen_plan), None)
        folder, om = result.deploy_folder, result.om
        self.deploy_folder = Path(folder).absolute() if folder else None
        self.om = Path(om).absolute() if om else None


def name_onnx_inputs(model: PathLike, inputs: Any) -> dict[str, Any]:
    if isinstance(inputs, Mapping):
        return dict(inputs)
    names = exporting.list_inputs(model)
    arrays, _ = split_arguments(inputs)
    if len(arrays) != len(names):
        raise Error(f"{model} has the inputs {names}, but {len(arrays)} are given")
    return dict(zip(names, arrays))


def write_test_data(tensors: Mapping[str, Any], folder: Path) -> Path:
    from onnx import numpy_helper, save_tensor

    exporting.make_empty_folder(folder)
    for number, (name, tensor) in enumerate(tensors.items()):
        proto = numpy_helper.from_array(to_numpy(tensor), name)
        save_tensor(proto, str(folder / f"input_{number}.pb"))
    return folder


def export_module(
    module: Any,
    inputs: Any,
    record: PathLike | None,
    path: Path,
    flags: Mapping[str, Any],
) -> dict[str, Any]:
    """Returns the flags that describe the export."""
    module = exporting.widen_bfloat16(module)
    inputs = exporting.prepare_inputs(module, inputs)
    tensors = exporting.name_inputs(module, inputs)
    example = get_shapes(tensors)
    calls = read_calls(record, example) if record else []
    axes = find_dynamic_axes([example, *calls, *list_wanted_calls(example, flags)])
    exporting.export(module, inputs, path, axes)
    used = {name: tensors[name] for name in exporting.list_inputs(path)}
    return {
        "model": path,
        "test_data": write_test_data(used, path.parent / "example"),
        **spell_shape_flags(get_shapes(used), calls, path.parent),
    }


def tune(
    model: Any,
    example_inputs: Any = None,
    *,
    soc_version: str,
    output: PathLike | None = None,
    observed_shapes: ShapeRecord | PathLike | None = None,
    **flags: Any,
) -> Tuning:
    """Compares the plans for a `torch.nn.Module` or an ONNX file.

    `example_inputs` is a tensor, a tuple of arguments or a dict of keywords.
    It writes the folder `<output>_deploy`. Other keywords are flags of `aoe`.
    """
    output = Path(output or exporting.name_model(model))
    workspace = exporting.make_workspace("tune", output)
    record = None
    if isinstance(observed_shapes, ShapeRecord):
        record = observed_shapes = observed_shapes.save_shapes(workspace / "shapes.txt")
    given: dict[str, Any] = {"model": model}
    if not exporting.is_path(model):
        path = workspace / f"{output.name}.onnx"
        given = export_module(model, example_inputs, observed_shapes, path, flags)
    elif example_inputs is not None:
        example = get_shapes(name_onnx_inputs(model, example_inputs))
        calls = read_calls(record, example) if record else []
        given.update(spell_shape_flags(example, calls, workspace))
    # An ONNX file may also have any other list that `aoe` reads.
    if exporting.is_path(model) and (not record or example_inputs is None):
        given["observed_shapes"] = observed_shapes
    if given.get("observed_shapes"):
        flags["allow"] = f"gears,{spell_value(flags.get('allow') or '')}".rstrip(",")
    path = workspace / "result.json"
    given.update({"job_type": 1, **flags}, soc_version=soc_version, output=output)
    summary = run("aoe", [], {**given, "result": path})
    result = read_fields(path)
    # CANN's scripts look for this file in the working folder, but Python needs none.
    if result.opat_file:
        shutil.move(result.opat_file, workspace / "aoe_result_opat.json")
    return Tuning(result, summary)
