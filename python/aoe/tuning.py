"""`aoe`, for a module or an ONNX file."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping, Sequence

from . import exporting
from .inputs import (
    Shapes,
    find_dynamic_axes,
    get_shapes,
    parse_shapes,
    spell_shapes,
    split_arguments,
    to_numpy,
)
from .programs import Error, PathLike, run, spell_value
from .recording import ShapeRecord
from .results import Fields, Result, read_fields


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


def name_onnx_inputs(model: Any, inputs: Any) -> dict[str, Any]:
    if isinstance(inputs, Mapping):
        return dict(inputs)
    import onnx

    graph = onnx.load(str(model), load_external_data=False).graph
    weights = {weight.name for weight in graph.initializer}
    names = [value.name for value in graph.input if value.name not in weights]
    arrays, _ = split_arguments(inputs)
    if len(arrays) != len(names):
        raise Error(f"{model} has the inputs {names}, but {len(arrays)} are given")
    return dict(zip(names, arrays))


def read_calls(path: PathLike, example: Shapes) -> list[Shapes]:
    """The shapes that `record_shapes` wrote, and those of the example."""
    ranks = {name: len(shape) for name, shape in example.items() if shape}
    calls = [example]
    for line in dict.fromkeys(Path(path).read_text(encoding="utf-8").split()):
        call = parse_shapes(line) if ":" in line else {}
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


def write_test_data(tensors: Mapping[str, Any], folder: Path) -> Path:
    from onnx import numpy_helper, save_tensor

    exporting.make_empty_folder(folder)
    for number, (name, tensor) in enumerate(tensors.items()):
        proto = numpy_helper.from_array(to_numpy(tensor), name)
        save_tensor(proto, str(folder / f"input_{number}.pb"))
    return folder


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
    given: dict[str, Any] = {"job_type": 1}
    is_module = not exporting.is_path(model)
    is_recorded = isinstance(observed_shapes, ShapeRecord)
    if isinstance(observed_shapes, ShapeRecord):
        observed_shapes = observed_shapes.save_shapes(workspace / "shapes.txt")
    if observed_shapes:
        given["observed_shapes"] = observed_shapes
        flags["allow"] = f"gears,{spell_value(flags.get('allow') or '')}".rstrip(",")
    if is_module or example_inputs is not None:
        name_inputs = exporting.name_inputs if is_module else name_onnx_inputs
        tensors = name_inputs(model, example_inputs)
        calls = [get_shapes(tensors)]
        # An ONNX file may also have any other list that `aoe` reads.
        if observed_shapes and (is_module or is_recorded):
            calls = read_calls(observed_shapes, calls[0])
        given["input_shape"] = spell_shapes(cover_shapes(calls))
    if is_module:
        path = workspace / f"{output.name}.onnx"
        exporting.export(model, example_inputs, path, find_dynamic_axes(calls))
        model = path
        given["test_data"] = write_test_data(tensors, workspace / "example")
    result = workspace / "result.json"
    given.update(flags, model=model, soc_version=soc_version, output=output)
    summary = run("aoe", [], {**given, "result": result})
    return Tuning(read_fields(result), summary)
