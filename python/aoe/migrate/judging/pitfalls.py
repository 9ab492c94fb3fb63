"""What Transfer2NPU changes silently, and what no renaming can help with."""

from __future__ import annotations

import ast
import re
from typing import Iterator

from ..findings import Finding, Kind, locate
from ..messages import say
from ..reading.names import Names, get_argument, get_word
from ..reading.strings import BACKEND, DEVICE, Strings, is_shown
from ..support import Support

NAMES = {
    r"torch\.jit\.script(_method)?": "tip-jit",
    r"torch\.(cuda|npu)\.DoubleTensor": "tip-double-tensor",
    r"torch\.(float64|double)": "tip-double",
    r"torch\.[\w.]*has_triton": "tip-triton",
    r"torch\.utils\.cpp_extension\.(CUDAExtension|load_inline)": "tip-extension",
    r"torch\.(version\.cuda|backends\.cudnn\.version)": "tip-cuda-version",
    r"torch\.(distributed\.[\w.]*ProcessGroupNCCL.*|_C\._cuda_\w+)": "tip-no-twin",
    r"(pytorch_lightning|lightning(\.\w+)?)\.(Trainer|Fabric)": "tip-lightning",
    r"torch\.cuda\.get_device_capability": "tip-capability",
}
NAME = re.compile("|".join(f"({pattern})" for pattern in NAMES))
CUDA_PACKAGES = re.compile(
    r"(apex|bitsandbytes|causal_conv1d|cudf|cuml|cupy|flash_attn|GPUtil|mamba_ssm"
    r"|MinkowskiEngine|numba\.cuda|nvidia\.dali|nvidia_smi|pycuda|pynvml|spconv"
    r"|(?:torch_)?tensorrt|transformer_engine|triton|xformers)(\.|$)"
)
# Also inside a longer string, which may be a command.
TEXTS = {
    r"\bCUDA_VISIBLE_DEVICES(?==|$)": "tip-visible",
    r"\b(CUDA_LAUNCH_BLOCKING|PYTORCH_CUDA_ALLOC_CONF)(?==|$)": "tip-variable",
    r"\bnvidia-smi\b": "tip-smi",
    r"^(CUDA|Tensorrt)ExecutionProvider$": "tip-framework",
    r"--[\w-]*(device|backend)[ =](cuda|nccl)\b": "tip-command",
}
TEXT = re.compile("|".join(TEXTS))
# The same class serves every device.
SHARED = {"torch.cuda.OutOfMemoryError"}


def list_imported(names: Names, node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{names.get(node)}.{alias.name}" for alias in node.names]
    return []


def check_call(names: Names, call: ast.Call, version: str) -> Iterator[tuple[str, str]]:
    word, function = get_word(call.func), names.get(call.func)
    if word == "double" and isinstance(call.func, ast.Attribute) and not call.args:
        yield "torch.Tensor.double", "tip-double"
    keywords = {item.arg for item in call.keywords}
    if function == "torch.profiler.profile" and "experimental_config" in keywords:
        yield "experimental_config", "tip-experimental"
    if re.fullmatch(r"torch\.profiler\.profile\(\)\.(key_averages|events)", function):
        yield word, "tip-profiler-table"
    if None not in keywords:
        if function == "torch.load" and not get_argument(call, 1, "map_location"):
            yield function, "tip-load"
        is_scaler = function in ("torch.GradScaler", "torch.amp.GradScaler")
        if is_scaler and not get_argument(call, 0, "device"):
            yield function, "tip-scaler"
        if function == "torch.compile" and "backend" not in keywords:
            yield function, "tip-compile"
    device = get_argument(call, 0 if word == "to" else len(call.args), "device")
    is_number = isinstance(device, ast.Constant) and type(device.value) is int
    if version == "2.1" and (is_number or re.search("rank|gpu", get_word(device))):
        yield word, "tip-number"


def check_name(name: str, support: Support) -> Iterator[tuple[str, str]]:
    if name in SHARED:
        return
    if NAME.fullmatch(name):
        yield name, next(key for p, key in NAMES.items() if re.fullmatch(p, name))
    elif re.fullmatch(r"torch\.cuda\.get_device_properties\(\)\.(major|minor)", name):
        yield name, "tip-cuda-version"
    elif re.fullmatch(r"torch\.cuda\.[\w.]+", name) and not support.has_twin(name):
        yield name, "tip-no-twin"


def check_node(
    names: Names, node: ast.AST, support: Support
) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Call):
        yield from check_call(names, node, support.version)
    elif isinstance(node, ast.Constant):
        text = get_word(node)
        if TEXT.search(text) and not is_shown(names, node):
            for pattern, key in TEXTS.items():
                if match := re.search(pattern, text):
                    yield match[0], key
    elif names.is_outermost(node):
        yield from check_name(names.get(node), support)
    matches = map(CUDA_PACKAGES.match, list_imported(names, node))
    for package in dict.fromkeys(match[1] for match in matches if match):
        yield package, "tip-package"


def find_pitfalls(names: Names, support: Support) -> Iterator[Finding]:
    for node in names.owners:
        for name, key in check_node(names, node, support):
            yield Finding(Kind.WARNING, name, say(key), locate(names.source, node))


def find_comparisons(names: Names) -> Iterator[Finding]:
    """Tests such as `device.type == "cuda"`, which are false on an NPU."""
    words = None
    for node in names.owners:
        match = isinstance(node, ast.Constant) and re.fullmatch(
            r"(cuda)(:\d*)?|nccl", get_word(node)
        )
        if not match:
            continue
        parent = names.parents[node]
        if isinstance(parent, (ast.Tuple, ast.List, ast.Set)):
            parent = names.parents[parent]
        is_prefix = get_word(getattr(parent, "func", None)) == "startswith"
        if is_prefix or type(parent).__name__ in ("Compare", "MatchValue"):
            words, subject = words or Strings(names), DEVICE if match[1] else BACKEND
            is_handled = subject.ours in words.list_siblings(node)
            if not is_handled and words.is_about(node, subject):
                name = f'== "{match[1] or match[0]}"'
                place = locate(names.source, node)
                yield Finding(Kind.WARNING, name, say("tip-comparison"), place)
