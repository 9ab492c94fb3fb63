"""`aoe-quantize`, for a module, an ONNX file or a Hugging Face folder."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Iterable, Mapping

from . import exporting
from .inputs import (
    get_shapes,
    is_tensor,
    name_arrays,
    to_numpy,
)
from .programs import Error, PathLike, run
from .results import Fields, Result, read_fields
from .shapes import find_dynamic_axes


class Quantization(Result):
    """`model` is the file for ATC, or the folder for vllm-ascend."""

    def __init__(self, data: Fields, summary: str, report: Path, model: Path) -> None:
        super().__init__(data, summary, report)
        self.model = model.absolute()
        fake = data.get("fake_quant_model")
        self.fake_quant_model = Path(fake).absolute() if fake else None
        self.layers: list[Fields] = data.get("layers", [])


def write_batches(model: Any, batches: Iterable[Any], workspace: Path) -> Any:
    """Writes workspace/calibration, and returns the model as an ONNX file."""
    import numpy as np

    is_module = not exporting.is_path(model)
    if is_module:
        model = exporting.widen_bfloat16(model)
    exporting.make_empty_folder(workspace / "calibration")
    calls, example = [], None
    # Iterating over one batch would strip its first axis, or give only its keys.
    if is_tensor(batches) or isinstance(batches, Mapping):
        batches = [batches]
    for number, example in enumerate(batches):
        if is_module:
            example = exporting.prepare_inputs(model, example)
        named = (
            exporting.name_inputs(model, example) if is_module else name_arrays(example)
        )
        calls.append(get_shapes(named))
        arrays = {name: to_numpy(tensor) for name, tensor in named.items()}
        np.savez(workspace / f"calibration/batch_{number}.npz", **arrays)
    if not calls:
        raise Error("calibration has no batch; a generator can be read only once")
    if len({tuple((n, len(s)) for n, s in call.items()) for call in calls}) != 1:
        raise Error("calibration needs batches that all have the same inputs and axes")
    if not is_module:
        return model
    path = workspace / f"{exporting.name_model(model)}.onnx"
    exporting.export(model, example, path, find_dynamic_axes(calls))
    return path


def quantize(
    model: Any,
    calibration: PathLike | Iterable[Any] | None = None,
    *,
    soc_version: str | None = None,
    output: PathLike | None = None,
    **flags: Any,
) -> Quantization:
    """Converts a model to int8. Other keywords are flags of `aoe-quantize`.

    `calibration` is batches of real inputs, each like the example inputs of `tune`.
    An ONNX file may have a folder of data. A Hugging Face folder needs none.
    """
    flags["soc_version"] = soc_version
    if exporting.is_path(model) and Path(model).is_dir():
        output = Path(output or f"{Path(model).resolve().name}-int8")
        flags.update(model_path=model, save_path=output)
        summary = run("aoe-quantize", ["quant"], flags)
        data = read_fields(output / "aoe_result.json")
        return Quantization(data, summary, output / "aoe_report.html", output)

    output = Path(output or exporting.name_model(model))
    batches: Any = calibration
    if batches is not None and not exporting.is_path(batches):
        workspace = exporting.make_workspace("quantize", output)
        model = write_batches(model, batches, workspace)
        calibration = workspace / "calibration"
    elif not exporting.is_path(model):
        raise TypeError("a torch.nn.Module needs its calibration as batches of tensors")
    flags.update(model=model, calibration=calibration, output=output)
    summary = run("aoe-quantize", [], flags)
    data = read_fields(Path(f"{output}_result.json"))
    return Quantization(data, summary, Path(data.report), Path(data.deploy_model))
