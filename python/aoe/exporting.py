"""Exports a PyTorch module to ONNX."""

from __future__ import annotations

import copy
import inspect
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Sequence
from unittest.mock import patch

from .inputs import (
    DynamicAxes,
    drop_labels,
    list_tensors,
    map_tensors,
    name_arguments,
    split_arguments,
)
from .programs import Error, PathLike, note

# ATC reads every operator of this opset, and it has LayerNormalization.
OPSET = 17
WRAPPERS = {
    "OptimizedModule": "_orig_mod",
    "DataParallel": "module",
    "DistributedDataParallel": "module",
}


def is_path(model: Any) -> bool:
    return isinstance(model, (str, os.PathLike))


def name_model(model: Any) -> str:
    return Path(model).stem if is_path(model) else type(unwrap(model)).__name__.lower()


def make_workspace(job: str, output: Path) -> Path:
    """It is not emptied, since the model may be the export of an earlier call."""
    folder = (output.parent / "aoe_workspace" / f"{output.name}_{job}").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def make_empty_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def unwrap(module: Any) -> Any:
    """The model inside torch.compile or DataParallel, which cannot be traced."""
    if not hasattr(module, "forward"):
        raise TypeError(f"the model is a {type(module).__name__}, not a Module or path")
    part = WRAPPERS.get(type(module).__name__)
    return unwrap(getattr(module, part)) if part else module


def widen_bfloat16(module: Any) -> Any:
    """PyTorch cannot export many such modules, and NumPy cannot hold their data."""
    import torch

    if all(weight.dtype != torch.bfloat16 for weight in unwrap(module).parameters()):
        return module
    note("the model is in bfloat16, so a copy in float32 is exported")
    return copy.deepcopy(unwrap(module)).float()


def match_type(module: Any, inputs: Any) -> Any:
    """Gives float inputs the type of the weights, if those all have one."""
    import torch

    types = {w.dtype for w in unwrap(module).parameters() if w.is_floating_point()}

    def convert(_: str, value: Any) -> Any:
        tensor = torch.as_tensor(value)
        is_clear = len(types) == 1 and tensor.is_floating_point()
        return tensor.to(*types) if is_clear else tensor

    return map_tensors(convert, inputs)


def prepare_inputs(module: Any, batch: Any) -> Any:
    return match_type(module, drop_labels(unwrap(module).forward, batch))


def list_inputs(path: PathLike) -> list[str]:
    """The inputs of an ONNX file. An export lacks those that the trace did not use."""
    import onnx

    graph = onnx.load(str(path), load_external_data=False).graph
    weights = {weight.name for weight in graph.initializer}
    return [value.name for value in graph.input if value.name not in weights]


def name_inputs(module: Any, inputs: Any) -> dict[str, Any]:
    """The tensors of one call, by the names that they get in ONNX."""
    forward = unwrap(module).forward
    tensors = list_tensors(name_arguments(forward, *split_arguments(inputs)))
    if not tensors:
        raise TypeError("a torch.nn.Module needs example inputs with a tensor")
    return tensors


def flatten_module(module: Any, inputs: Any) -> Any:
    """A module that takes and returns only tensors, as ONNX needs."""
    import torch

    arguments, keywords = split_arguments(inputs)

    class Flat(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = module

        def forward(self, *tensors: Any) -> Any:
            rest = iter(tensors)
            given, named = map_tensors(lambda *_: next(rest), (arguments, keywords))
            return tuple(list_tensors(self.model(*given, **named)).values())

    return Flat()


def unflatten_by_reshape(tensor: Any, dim: int, sizes: Sequence[int]) -> Any:
    axis = dim % tensor.dim()
    return tensor.reshape(*tensor.shape[:axis], *sizes, *tensor.shape[axis + 1 :])


def export(module: Any, inputs: Any, path: Path, dynamic_axes: DynamicAxes) -> None:
    import torch

    module = unwrap(module)
    tensors = name_inputs(module, inputs)
    # The tracer would merge two inputs that are one tensor.
    examples = tuple(torch.as_tensor(tensor).clone() for tensor in tensors.values())
    # The tracing exporter needs no further package, and writes opsets that ATC reads.
    has_choice = "dynamo" in inspect.signature(torch.onnx.export).parameters
    # A compiled TorchScript module cannot be traced as part of another.
    is_script = isinstance(module, torch.jit.ScriptModule)
    with ExitStack() as undo:
        for part in module.modules():
            undo.callback(setattr, part, "training", part.training)
        # Without gradients, Transformer layers take a fast path that has no export.
        undo.enter_context(torch.enable_grad())
        # The export of unflatten fixes all sizes, and MultiheadAttention uses it.
        undo.enter_context(
            patch.object(torch.Tensor, "unflatten", unflatten_by_reshape)
        )
        try:
            torch.onnx.export(
                (module if is_script else flatten_module(module, inputs)).eval(),
                examples,
                str(path),
                input_names=list(tensors),
                dynamic_axes=dynamic_axes,
                opset_version=OPSET,
                **({"dynamo": False} if has_choice else {}),
            )
        except Exception as error:
            raise Error(
                f"PyTorch cannot export {type(module).__name__} to ONNX: {error}\n"
                "Export it yourself, for example with dynamo=True, and give the file."
            ) from error
