"""Chooses where new statements go."""

from __future__ import annotations

import ast
from typing import Any, Sequence

from ..reading.names import FUNCTIONS, Names, get_word

IMPORT = "import torch_npu"
TRANSFER = "from torch_npu.contrib import transfer_to_npu"
# A script may run another with `exec`, as it does a file of settings.
RECORDER = [
    'if __name__ == "__main__" and "_recorder" not in globals():',
    "import aoe",
    "_recorder = aoe.record_shapes().start()",
]


def imports_torch(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return any(alias.name.split(".")[0] == "torch" for alias in node.names)
    is_absolute = isinstance(node, ast.ImportFrom) and not node.level
    return is_absolute and str(getattr(node, "module", "")).split(".")[0] == "torch"


def imports(node: ast.AST, module: str) -> bool:
    """Whether the statement binds the module's own name."""
    aliases = node.names if isinstance(node, ast.Import) else ()
    return any((a.asname or a.name).split(".")[0] == module for a in aliases)


def is_import(node: ast.AST) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom))


def get_block(names: Names, statement: ast.AST) -> list[Any]:
    blocks = (block for _, block in ast.iter_fields(names.parents[statement]))
    return next(b for b in blocks if isinstance(b, list) and statement in b)


def list_code(tree: Any) -> list[ast.stmt]:
    """Nothing may come before the docstring and `from __future__`."""
    body = tree.body[ast.get_docstring(tree, clean=False) is not None :]
    return [node for node in body if getattr(node, "module", "") != "__future__"]


def has_run_before(names: Names, earlier: Any, later: Any) -> bool:
    """Whether one statement is sure to have run when another does."""
    block = get_block(names, earlier)
    ancestors = names.list_ancestors(later)
    in_function = any(isinstance(node, FUNCTIONS) for node in ancestors)
    if isinstance(names.parents[earlier], ast.ClassDef) and later not in block:
        return False
    if block is names.source.tree.body and in_function:
        return True
    return any(node in block[block.index(earlier) :] for node in (later, *ancestors))


def follows_at_once(names: Names, present: Any, statement: Any) -> bool:
    """As `import torch_npu` does after `import torch`."""
    block = get_block(names, statement)
    # Transfer2NPU cannot change a name that has been imported before it.
    is_late = type(present) is type(statement) is ast.ImportFrom
    if present not in block or is_late:
        return False
    between = block[block.index(statement) : block.index(present)]
    return all(map(is_import, between))


def keep_global(names: Names, imports: Sequence[ast.AST], module: str) -> None:
    """An import in a function hides the module from the code that runs before it."""
    functions = (
        next((a for a in names.list_ancestors(node) if isinstance(a, FUNCTIONS)), None)
        for node in imports
    )
    for function in dict.fromkeys(filter(None, functions)):
        inside = set(ast.walk(function))
        if any(
            names.imported[node] not in inside and names.source.has_edit(node, module)
            for node in inside & names.imported.keys()
        ):
            names.source.insert_lines(list_code(function)[0], [f"global {module}"])


def insert_before_torch(names: Names, lines: Sequence[str], is_needed: bool) -> None:
    """Goes with each import of torch, so it is as guarded or as lazy as that is.

    Variables that the script sets before importing torch also keep their effect.
    """
    source = names.source
    wanted = ast.dump(ast.parse(lines[-1]).body[0])
    kind = type(ast.parse(lines[-1]).body[0])
    present: list[ast.AST] = [
        node for node in names.owners if type(node) is kind and ast.dump(node) == wanted
    ]
    places: list[Any] = list(filter(imports_torch, names.owners))
    if is_needed and not places and not present:
        code = list_code(source.tree)
        places = [next((node for node in code if not is_import(node)), code[0])]
    missing: list[Any] = []
    for statement in places:
        if not any(
            has_run_before(names, node, statement)
            or follows_at_once(names, node, statement)
            for node in present
        ):
            missing.append(statement)
            present.append(statement)
    if lines[0].startswith("import "):
        module = lines[0].split()[1]
        own = [node for node in names.owners if imports(node, module)]
        keep_global(names, own + missing, module)
    for statement in missing:
        source.insert_lines(statement, lines)


def is_main_guard(node: ast.AST) -> bool:
    words = map(get_word, ast.walk(node.test)) if isinstance(node, ast.If) else ()
    return {"__name__", "__main__"} <= set(words)


def insert_recorder(names: Names, is_only_script: bool) -> bool:
    """Adds `record_shapes` to a file that can be run. Returns whether it has it."""
    source = names.source
    if "aoe.record_shapes()" in names.resolved.values():
        return True
    code = list_code(source.tree)
    loops = ast.For, ast.While, ast.With
    with_torch = [node for node in code if any(map(imports_torch, ast.walk(node)))]
    is_script = any(map(is_main_guard, code)) or any(
        isinstance(node, loops)
        or isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        for node in code
    )
    is_library = source.name.rpartition("/")[2] in ("__init__.py", "setup.py")
    if not code or not is_only_script and (is_library or not is_script):
        return False
    # Starting imports torch, so it waits for the script's own import.
    after_imports = [node for node in code if not is_import(node)]
    chosen = (with_torch or after_imports or code)[0]
    first = next(
        node for node in code if node.end_lineno == chosen.lineno or node is chosen
    )
    indent = "\t" if any(line[:1] == b"\t" for line in source.lines) else "    "
    source.insert_lines(first, [RECORDER[0], *(indent + line for line in RECORDER[1:])])
    return True
