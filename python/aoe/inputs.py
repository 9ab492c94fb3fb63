"""Names the tensors among a model's arguments."""

from __future__ import annotations

import inspect
from typing import Any, Callable, Dict, Mapping, Sequence, Tuple

Shapes = Dict[str, Tuple[int, ...]]
# For each input, the symbol of each axis that varies.
DynamicAxes = Dict[str, Dict[int, str]]


def is_tensor(value: Any) -> bool:
    return hasattr(value, "shape") and hasattr(value, "dtype")


def map_tensors(change: Callable[[str, Any], Any], value: Any, name: str = "") -> Any:
    """Calls `change` with each tensor and its name, such as "pair_0"."""
    prefix = f"{name}_" if name else ""
    if is_tensor(value):
        return change(name, value)
    if isinstance(value, Mapping):
        return {k: map_tensors(change, v, f"{prefix}{k}") for k, v in value.items()}
    if isinstance(value, (list, tuple)):
        parts = [map_tensors(change, v, f"{prefix}{n}") for n, v in enumerate(value)]
        rebuild = getattr(type(value), "_make", type(value))
        return rebuild(parts)
    return value


def list_tensors(value: Any, name: str = "") -> dict[str, Any]:
    tensors: dict[str, Any] = {}
    map_tensors(tensors.setdefault, value, name)
    return tensors


def split_arguments(inputs: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A tuple or a list is the arguments, and a mapping the keywords."""
    if isinstance(inputs, Mapping):
        return (), dict(inputs)
    return tuple(inputs) if isinstance(inputs, (list, tuple)) else (inputs,), {}


def read_parameters(forward: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """TorchScript's methods have a schema in place of a signature."""
    if not hasattr(forward, "schema"):
        return inspect.signature(forward).parameters
    names = [argument.name for argument in forward.schema.arguments[1:]]
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return {name: inspect.Parameter(name.replace(".", "_"), kind) for name in names}


def name_arguments(
    forward: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> dict[str, Any]:
    """Each argument by its parameter's name, the positional ones first."""
    names = [
        parameter.name
        for parameter in read_parameters(forward).values()
        if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    ]
    names += [f"input{number}" for number in range(len(names), len(arguments))]
    return {**dict(zip(names, arguments)), **keywords}


def name_arrays(batch: Any) -> Mapping[str, Any]:
    """For an ONNX file. NumPy's own names stand for the inputs in their order."""
    arguments, keywords = split_arguments(batch)
    return keywords or {f"arr_{n}": array for n, array in enumerate(arguments)}


def drop_labels(forward: Callable[..., Any], batch: Any) -> Any:
    """A loader's batch, without the parts that `forward` lacks or needs for a loss."""
    parameters = read_parameters(forward)
    is_optional = "labels" in parameters and parameters["labels"].default is None
    if isinstance(batch, Mapping) and is_optional:
        batch = {name: batch[name] for name in batch if name != "labels"}
    kinds = [parameter.kind for parameter in parameters.values()]
    if isinstance(batch, Mapping) and inspect.Parameter.VAR_KEYWORD not in kinds:
        return {name: batch[name] for name in batch if name in parameters} or batch
    if inspect.Parameter.VAR_POSITIONAL in kinds or type(batch) not in (list, tuple):
        return batch
    return batch[: sum(k <= inspect.Parameter.POSITIONAL_OR_KEYWORD for k in kinds)]


def get_shapes(tensors: Mapping[str, Any]) -> Shapes:
    return {name: tuple(map(int, tensor.shape)) for name, tensor in tensors.items()}


def to_numpy(tensor: Any) -> Any:
    """NumPy has no bfloat16, so that type becomes float32."""
    if not hasattr(tensor, "detach"):
        return tensor
    tensor = tensor.detach().cpu()
    return (tensor.float() if "bfloat16" in str(tensor.dtype) else tensor).numpy()
