"""Makes a script use the one device that the environment chooses."""

from __future__ import annotations

import ast
import re
from typing import Iterator

from ..reading.names import Names, get_argument, get_word
from ..reading.strings import INDEX, Strings

CURRENT = '"npu"'  # Without an index, it is the current device.
FIXED = re.compile(f"(cuda|npu):{INDEX}")


def spell_choice(variable: str) -> list[str]:
    return [
        "from os import environ as _environ",
        f'torch_npu.npu.set_device(int(_environ.get("{variable}", "0")))',
    ]


def find_whole_string(names: Names, node: ast.Constant) -> ast.AST | None:
    """The expression that joins "cuda:" and its index."""
    parent = names.parents[node]
    if get_word(node)[-1].isdigit():
        return parent if isinstance(parent, ast.JoinedStr) else node
    if isinstance(parent, (ast.JoinedStr, ast.BinOp)):
        return parent if getattr(parent, "left", node) is node else None
    return names.get_call(parent) if get_word(parent) == "format" else None


def is_number(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def list_fixed_arguments(names: Names, call: ast.Call) -> Iterator[tuple[ast.AST, str]]:
    word, first = get_word(call.func), get_argument(call, 0, "device")
    function = names.get(call.func)
    if first is None or isinstance(first, ast.Starred):
        return
    if word == "set_device" and function.startswith("torch"):
        if "_environ.get" not in names.source.get_text(first):
            yield first, "torch_npu.npu.current_device()"
    elif function == "torch.device":
        if is_number(first):
            yield first, CURRENT
        index = get_argument(call, 1, "index")
        if index and get_word(first) in ("cuda", "npu"):
            yield index, "torch_npu.npu.current_device()"
    elif isinstance(call.func, ast.Attribute) and word in ("cuda", "npu"):
        if not isinstance(names.imported.get(call.func.value), ast.Import):
            yield first, CURRENT
    elif is_number(first):
        is_keyword = first not in call.args and function.startswith("torch.")
        if word == "to" or is_keyword:
            yield first, CURRENT


def unfix_devices(names: Names) -> None:
    """Each device that the code names by its index becomes the current one."""
    source, words = names.source, Strings(names)
    found: list[tuple[ast.AST, str]] = []
    for node in names.owners:
        if isinstance(node, ast.Call):
            found += list_fixed_arguments(names, node)
        elif isinstance(node, ast.Constant) and FIXED.fullmatch(get_word(node)):
            whole = find_whole_string(names, node)
            if whole and not words.is_prose(node):
                found.append((whole, CURRENT))
    done: set[ast.AST] = set()
    for node, text in found:
        if node in done or node in source.f_strings or source.get_text(node) == text:
            continue
        done.update(ast.walk(node))
        source.replace_span(*source.get_span(node), text)
        source.log(node, f"change the device to {text}")
