"""Resolves the names of one file through its imports, assignments and scopes.

A resolved name is dotted, and "()" stands for a call. After `x = T.ones(1)`, the
expression `x.mode` is `torch.ones().mode`. What cannot be resolved is "".
"""

from __future__ import annotations

import ast
from collections import deque
from typing import Any, Container, NamedTuple

from .source import Source

MASK = "<mask>"
LONGEST_NAME = 300
FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


class Binding(NamedTuple):
    name: str
    statement: ast.AST | None = None  # The import that made it.


class Scope:
    def __init__(self, name: str, outer: Scope | None, is_class: bool = False) -> None:
        self.name, self.outer, self.is_class = name, outer, is_class
        self.bindings: dict[str, Binding] = {}
        self.globals: set[str] = set()

    def find(self, name: str) -> Binding | None:
        scope: Scope | None = self
        while scope:
            if name in scope.bindings and (scope is self or not scope.is_class):
                return scope.bindings[name]
            scope = scope.outer
        return None


class Names:
    """Visits statements in order, and each function after the code around it."""

    def __init__(
        self, source: Source, module: str, package: str, known: Container[str]
    ) -> None:
        self.source, self.package, self.known = source, package, known
        self.resolved: dict[ast.AST, str] = {}
        self.imported: dict[ast.AST, ast.AST] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        # Every node, with the function or class that it is in, or else the module.
        self.owners: dict[ast.AST, str] = {}
        self.definitions: dict[str, ast.AST] = {}
        self.aliases: dict[str, str] = {}
        # The bases of each class, and the module's `from ... import *`.
        self.inherited: dict[str, list[str]] = {module: []}
        self._top = self._scope = Scope(module, None)
        self._owner = module
        self._f_string: ast.JoinedStr | None = None
        self._functions: deque[tuple[Any, Scope, str]] = deque()
        self._visit_children(source.tree)
        while self._functions:
            self._visit_body(*self._functions.popleft())
        for name, binding in self._top.bindings.items():
            if binding.name not in ("", f"{module}.{name}"):
                self.aliases[f"{module}.{name}"] = binding.name

    def get(self, node: ast.AST | None) -> str:
        return self.resolved.get(node, "") if node else ""

    def list_ancestors(self, node: ast.AST) -> list[ast.AST]:
        ancestors = []
        while node in self.parents:
            node = self.parents[node]
            ancestors.append(node)
        return ancestors

    def is_outermost(self, node: ast.AST) -> bool:
        """Whether this is a whole dotted name, and not the start of a longer one."""
        is_name = isinstance(node, (ast.Name, ast.Attribute))
        return is_name and not isinstance(self.parents[node], ast.Attribute)

    def get_call(self, node: ast.AST) -> ast.Call | None:
        parent = self.parents[node]
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def _visit(self, node: ast.AST | None, parent: ast.AST) -> str:
        if node is None or not node._fields:
            return ""
        self.parents[node], self.owners[node] = parent, self._owner
        if self._f_string:
            self.source.f_strings[node] = self._f_string
        visit = VISITORS.get(type(node), Names._visit_children)
        name: str = visit(self, node)
        if not name or len(name) > LONGEST_NAME:
            return ""
        self.resolved[node] = name
        return name

    def _visit_children(self, node: Any) -> None:
        for child in ast.iter_child_nodes(node):
            self._visit(child, node)

    def _bind(self, name: str, value: str, statement: ast.AST | None = None) -> None:
        if name in self._scope.globals:
            # What is imported beside it is not global.
            self._top.bindings[name] = Binding(value)
        else:
            self._scope.bindings[name] = Binding(value, statement)

    def _visit_name(self, node: ast.Name) -> str:
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id, "")
            return ""
        if binding := self._scope.find(node.id):
            if binding.statement:
                self.imported[node] = binding.statement
            return binding.name
        stars = self.inherited[self._top.name]
        for module in stars:
            if f"{module}.{node.id}" in self.known:
                return f"{module}.{node.id}"
        if node.id == "torch":
            return "torch"
        return f"{self._top.name}.{node.id}" if stars else ""

    def _visit_attribute(self, node: ast.Attribute) -> str:
        owner = self._visit(node.value, node)
        return owner and f"{owner}.{node.attr}"

    def _visit_call(self, node: ast.Call) -> str:
        self._visit_children(node)
        if isinstance(node.func, ast.Name) and node.func.id == "super":
            bases = self.inherited.get(self._owner.rpartition(".")[0])
            return f"{bases[0]}()" if bases else ""
        function = self.get(node.func)
        first = node.args[0] if node.args else None
        if function == "importlib.import_module" and isinstance(first, ast.Constant):
            return str(first.value)
        if function == "functools.partial":
            return self.get(first)
        return function and f"{function}()"

    def _visit_compare(self, node: ast.Compare) -> str:
        self._visit_children(node)
        return MASK

    def _visit_f_string(self, node: ast.JoinedStr) -> None:
        outer, self._f_string = self._f_string, self._f_string or node
        self._visit_children(node)
        self._f_string = outer

    def _visit_import(self, node: ast.Import) -> None:
        for alias in node.names:
            root = alias.name.partition(".")[0]
            self._bind(alias.asname or root, alias.name if alias.asname else root, node)

    def _visit_import_from(self, node: ast.ImportFrom) -> str:
        parts = self.package.split(".")
        parts = parts[: max(0, len(parts) - node.level + 1)] if node.level else []
        # `from .torch import x` is never PyTorch, even in a folder of scripts.
        module = ".".join(filter(None, [*parts, node.module]))
        module = f"_.{module}" if node.level and module == "torch" else module
        for alias in node.names:
            if alias.name == "*":
                self.inherited[self._top.name].append(module)
            else:
                name = f"{module}.{alias.name}".lstrip(".")
                self._bind(alias.asname or alias.name, name, node)
        return module

    def _visit_global(self, node: ast.Global) -> None:
        self._scope.globals.update(node.names)

    def _visit_assignment(self, node: Any) -> None:
        self._visit(getattr(node, "annotation", None), node)
        value = self._visit(node.value, node)
        is_none = isinstance(node.value, ast.Constant) and node.value.value is None
        for target in getattr(node, "targets", None) or [node.target]:
            if isinstance(target, ast.Name):
                self.parents[target] = node
                # `except ImportError: torch = None` does not hide the import.
                if not (is_none and target.id in self._scope.bindings):
                    self._bind(target.id, value)
            elif (member := self._visit(target, node)) and value:
                owner, _, attribute = member.rpartition("().")
                if owner in self.definitions:
                    self.aliases.setdefault(f"{owner}.{attribute}", value)

    def _visit_with_item(self, node: ast.withitem) -> None:
        self._visit_children(node)
        manager = self.get(node.context_expr)
        # Other managers may give another object than themselves.
        if (
            manager == "torch.profiler.profile()"
            and type(node.optional_vars) is ast.Name
        ):
            self._bind(node.optional_vars.id, manager)

    def _visit_comprehension(self, node: Any) -> None:
        outer = self._scope
        self._scope = Scope(outer.name, outer)
        others = [n for n in ast.iter_child_nodes(node) if n not in node.generators]
        for child in node.generators + others:
            self._visit(child, node)
        self._scope = outer

    def _visit_lambda(self, node: ast.Lambda) -> None:
        self._visit(node.args, node)
        outer = self._scope
        self._scope = Scope(outer.name, outer)
        for parameter in list_parameters(node):
            self._bind(parameter.arg, "")
        self._visit(node.body, node)
        self._scope = outer

    def _visit_definition(self, node: Any) -> str:
        name, outer, owner = f"{self._scope.name}.{node.name}", self._scope, self._owner
        self.definitions[name] = node
        # What is inside a function belongs to that function.
        if outer is self._top or outer.is_class:
            self._owner = name
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.stmt):
                self._visit(child, node)
        if isinstance(node, ast.ClassDef):
            self.inherited[name] = list(filter(None, map(self.get, node.bases)))
            self._scope = Scope(name, outer, is_class=True)
            for statement in node.body:
                self._visit(statement, node)
        else:
            self._functions.append((node, Scope(name, outer), self._owner))
        self._scope, self._owner = outer, owner
        self._bind(node.name, name)
        return name

    def _visit_body(self, node: Any, scope: Scope, owner: str) -> None:
        self._scope, self._owner = scope, owner
        for index, parameter in enumerate(list_parameters(node)):
            kind = self.get(parameter.annotation)
            is_self = index == 0 and parameter.arg in ("self", "cls")
            if is_self and scope.outer and scope.outer.is_class:
                kind = scope.outer.name
            self._bind(parameter.arg, kind and f"{kind}()")
        for statement in node.body:
            self._visit(statement, node)


def list_parameters(function: Any) -> list[ast.arg]:
    given = function.args
    named = [*given.posonlyargs, *given.args, *given.kwonlyargs]
    return named + list(filter(None, [given.vararg, given.kwarg]))


def get_word(node: ast.AST | None) -> str:
    """The last word of a name, or the text of a string."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def get_argument(call: ast.Call, index: int, keyword: str) -> ast.expr | None:
    named = (item.value for item in call.keywords if item.arg == keyword)
    return next(named, call.args[index] if index < len(call.args) else None)


VISITORS: dict[type, Any] = {
    ast.Name: Names._visit_name,
    ast.Attribute: Names._visit_attribute,
    ast.Call: Names._visit_call,
    ast.Compare: Names._visit_compare,
    ast.JoinedStr: Names._visit_f_string,
    ast.Import: Names._visit_import,
    ast.ImportFrom: Names._visit_import_from,
    ast.Global: Names._visit_global,
    ast.withitem: Names._visit_with_item,
    ast.Lambda: Names._visit_lambda,
    **dict.fromkeys([ast.Assign, ast.AnnAssign], Names._visit_assignment),
    ast.NamedExpr: Names._visit_assignment,
    **dict.fromkeys([ast.ClassDef, *FUNCTIONS], Names._visit_definition),
    **dict.fromkeys(
        [ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp],
        Names._visit_comprehension,
    ),
}
