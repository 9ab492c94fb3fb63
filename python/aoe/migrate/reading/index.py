"""Follows names from one file of a project to another."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import Any, Container, NamedTuple, Sequence

from ..findings import Use, locate
from ..messages import Refusal
from .names import FUNCTIONS, Names, get_word, list_parameters
from .source import Source


class Definition(NamedTuple):
    file: str
    is_class: bool
    parameters: list[str]


def is_passed_on(names: Names, node: ast.AST) -> bool:
    """As in `pool=nn.MaxPool1d`, but not in an annotation or in `isinstance`."""
    parent = names.parents[node]
    while isinstance(parent, (ast.Tuple, ast.List, ast.Dict, ast.IfExp, ast.BoolOp)):
        node, parent = parent, names.parents[parent]
    if isinstance(parent, ast.Call):
        return get_word(parent.func) not in ("isinstance", "issubclass")
    if isinstance(parent, ast.Assign):
        return not isinstance(node, (ast.Name, ast.Attribute)) or node in parent.targets
    return isinstance(parent, (ast.keyword, ast.arguments, ast.Return))


def describe_arguments(call: ast.Call) -> dict[int | str, str]:
    def describe(node: ast.AST) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, (str, bool)):
            return repr(node.value)
        is_zero = isinstance(node, ast.Constant) and node.value == 0
        return "0" if is_zero else get_word(node)

    arguments: dict[int | str, str] = dict(enumerate(map(describe, call.args)))
    arguments.update({item.arg or "**": describe(item.value) for item in call.keywords})
    return arguments


class Index:
    def __init__(self, search_path: Sequence[Path], known: Container[str]) -> None:
        self.search_path, self.known = search_path, known
        self.modules: set[str] = set()
        self.definitions: dict[str, Definition] = {}
        self.aliases: dict[str, str] = {}
        self.inherited: dict[str, list[str]] = {}
        self.uses: list[Use] = []
        # A script imports the files beside it by their bare names.
        self._bare_names: dict[str, str] = {}
        self._searched: set[str] = set()
        self._followed: dict[str, str] = {}

    def add_module(self, module: str, is_in_package: bool) -> None:
        self.modules.add(module)
        if not is_in_package:
            self._bare_names.setdefault(module.rpartition(".")[2], module)

    def is_module(self, name: str) -> bool:
        return name in self.modules or name in self._bare_names

    def add(self, names: Names) -> None:
        self.aliases.update(names.aliases)
        self.inherited.update(names.inherited)
        for name, node in names.definitions.items():
            is_class = isinstance(node, ast.ClassDef)
            parameters = [] if is_class else [p.arg for p in list_parameters(node)]
            self.definitions[name] = Definition(names.source.name, is_class, parameters)
        for node, owner in names.owners.items():
            if names.is_outermost(node):
                self._add_use(names, node, owner)

    def _add_use(self, names: Names, node: ast.AST, owner: str) -> None:
        call, name = names.get_call(node), names.get(node)
        parent: Any = names.parents[node]
        is_applied = isinstance(parent, (ast.ClassDef, *FUNCTIONS))
        is_called = (
            bool(call) or is_applied and node is not getattr(parent, "returns", 0)
        )
        attribute = node.attr if isinstance(node, ast.Attribute) else ""
        if (name or attribute) if is_called else name and is_passed_on(names, node):
            place = locate(names.source, call or node, owner)
            arguments = describe_arguments(call) if call else {}
            self.uses.append(Use(name, attribute, is_called, arguments, place))

    def follow(self, name: str) -> str:
        """The name at its definition, or where it leaves the project."""
        if name not in self._followed:
            self._followed[name] = name  # This ends a cycle of imports.
            if name.partition(".")[0] != "torch":
                self._followed[name] = self._follow(name)
        return self._followed[name]

    def _follow(self, name: str) -> str:
        parts = name.split(".")
        for count in range(len(parts) - 1, 0, -1):
            owner = ".".join(parts[:count])
            if not self._has_module(owner):
                owner = self._bare_names.get(owner, "")
            if not owner:
                continue
            for part in parts[count:]:
                word = part.rstrip("()")
                found = self._find_member(owner, word, set())
                owner = (found or f"{owner}.{word}") + part[len(word) :]
            return owner
        return name

    def _find_member(self, owner: str, word: str, seen: set[str]) -> str:
        owner = owner.rstrip("()")
        name = f"{owner}.{word}"
        if name in self.definitions or name in self.known:
            return name
        if name in self.aliases:
            return self.follow(self.aliases[name])
        seen.add(owner)
        for parent in self.inherited.get(owner, ()):
            parent = parent if self._has_module(parent) else self.follow(parent)
            if parent not in seen and (found := self._find_member(parent, word, seen)):
                return found
        return ""

    def _has_module(self, module: str) -> bool:
        """Reads a module of the search path when it is first named."""
        if module in self.modules or module in self._searched:
            return module in self.modules
        self._searched.add(module)
        parts = module.split(".")
        if parts[0] == "torch" or not all(part.isidentifier() for part in parts):
            return False
        for top in self.search_path:
            path = top.joinpath(*parts)
            for file, package in (
                (path / "__init__.py", module),
                (path.with_suffix(".py"), module.rpartition(".")[0]),
            ):
                try:
                    names = Names(Source(file, module), module, package, self.known)
                except (Refusal, RecursionError, MemoryError):
                    continue
                self.aliases.update(names.aliases)
                self.inherited.update(names.inherited)
                self.modules.add(module)
                return True
        return False
