"""Tells a string that names a device or a backend from one that is only a word."""

from __future__ import annotations

import ast
import re
from typing import Any, NamedTuple

from .names import FUNCTIONS, Names, get_word, list_parameters

INDEX = r"(\d*|\{[^{}]*\}|%(\(\w+\))?[dsi])"
INDEXED_DEVICES = re.compile(rf"cuda:{INDEX}(, ?(cuda:)?\d+)*")
BACKEND_MAP = re.compile(r"(cpu:\w+, ?)?cuda:nccl(, ?cpu:\w+)?")
DOTTED_NAME = re.compile(r"torch\.cuda(\.\w*)*")
COLLECTIONS = ast.List, ast.Tuple, ast.Set
# Their value is made from the string, so what it is used for decides.
CARRIERS = (*COLLECTIONS, ast.IfExp, ast.BoolOp, ast.BinOp, ast.JoinedStr, ast.Starred)
PROSE = {"print", "debug", "info", "warning", "warn", "error", "log", "write", "help"}
LOOKUPS = {"get", "getenv", "pop", "setdefault", "getattr", "add_argument", "option"}
LOOKUPS |= {"parametrize", "DEFINE_string"}
# These have devices of their own, which torch_npu does not serve.
OTHER_FRAMEWORKS = re.compile(
    r"(catboost|ctranslate2|cupy|cv2|faster_whisper|jax|lightgbm|mxnet|numba"
    r"|onnxruntime|paddle|taichi|tensorflow|tvm|warp|xgboost)(\.|$)"
)


class Subject(NamedTuple):
    words: re.Pattern[str]  # Finds it in the name of a variable or of a function.
    others: set[str]  # Its other values.
    ours: str


DEVICE = Subject(
    re.compile(
        r"(?i)device|map_location|accelerator|autocast|(^|_)devs?(_|\d*$)"
        r"|^to(_empty)?$"
    ),
    {"cpu", "mps", "xpu"},
    "npu",
)
BACKEND = Subject(re.compile(r"(?i)backend|process_group"), {"gloo", "mpi"}, "hccl")


def is_shown(names: Names, node: ast.AST) -> bool:
    """A docstring, or a string that is printed, logged or raised."""
    parent = names.parents[node]
    while isinstance(parent, (ast.JoinedStr, ast.BinOp)):
        parent = names.parents[parent]
    if isinstance(parent, ast.Call):
        is_raised = isinstance(names.parents[parent], ast.Raise)
        return is_raised or get_word(parent.func) in PROSE
    is_statement = isinstance(parent, (ast.Expr, ast.Assert))
    return is_statement or getattr(parent, "arg", "") in PROSE


class Strings:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._reads: dict[str, list[ast.AST]] = {}
        self._functions: dict[str, Any] = {}
        self._choices: dict[str, set[str]] = {}
        for node in names.owners:
            if isinstance(node, ast.keyword) and node.arg == "choices":
                for key in getattr(names.parents[node], "args", ()):
                    option = get_word(key).lstrip("-").replace("-", "_")
                    self._choices[option] = set(map(get_word, ast.walk(node.value)))
            if isinstance(getattr(node, "ctx", None), ast.Load) and get_word(node):
                self._reads.setdefault(get_word(node), []).append(node)
        for name, node in names.definitions.items():
            if isinstance(node, FUNCTIONS):
                self._functions[re.sub(r"\.__init__$", "", name).split(".")[-1]] = node

    def is_prose(self, node: ast.AST) -> bool:
        """A docstring, a piece of a sentence, or text that is only shown."""
        parent = self.names.parents[node]
        if isinstance(parent, ast.JoinedStr) and parent.values[0] is not node:
            return True
        return is_shown(self.names, node)

    def is_for_other_framework(self, node: ast.AST) -> bool:
        calls = (a for a in self.names.list_ancestors(node) if isinstance(a, ast.Call))
        function = next((self.names.get(call.func) for call in calls), "")
        return bool(OTHER_FRAMEWORKS.match(function))

    def list_siblings(self, node: ast.AST) -> set[str]:
        """The other strings of its list or of its conditional expression."""
        while isinstance(self.names.parents[node], (ast.IfExp, ast.BoolOp)):
            node = self.names.parents[node]
        parent = self.names.parents[node]
        found = list(ast.walk(node))
        if isinstance(parent, COLLECTIONS):
            found += parent.elts
        elif isinstance(parent, ast.Dict) and node in parent.keys:
            found += filter(None, parent.keys)
        return {get_word(n) for n in found if isinstance(n, ast.Constant)}

    def is_about(self, node: ast.AST, subject: Subject) -> bool:
        # The keys "cpu" and "cuda" may only label the parts of a checkpoint.
        is_key = isinstance(self.names.parents[node], ast.Dict)
        if not is_key and self.list_siblings(node) & subject.others:
            return True
        return self._is_used_as(node, subject, set())

    def _mentions(self, node: ast.AST, subject: Subject) -> bool:
        return any(self._is_named(get_word(part), subject) for part in ast.walk(node))

    def _is_named(self, word: str, subject: Subject) -> bool:
        """An option's choices change together with its default and its tests."""
        is_option = word and self._choices.get(word, set()) & subject.others
        return bool(is_option or subject.words.search(word))

    def _is_variable(self, word: str, subject: Subject, seen: set[str]) -> bool:
        """By its name, or by what the file does with a variable of that name."""
        if self._is_named(word, subject):
            return True
        if word in seen:
            return False
        seen.add(word)
        reads = self._reads.get(word, ())
        return any(self._is_used_as(read, subject, seen) for read in reads)

    def _is_used_as(self, node: ast.AST, subject: Subject, seen: set[str]) -> bool:
        parent: Any = self.names.parents[node]
        if target := self._find_unpacked(node):
            return self._is_variable(get_word(target), subject, seen)
        if isinstance(parent, CARRIERS) or type(parent).__name__ == "Index":
            is_test = getattr(parent, "test", None) is node
            return not is_test and self._is_used_as(parent, subject, seen)
        if isinstance(parent, ast.Attribute):
            call: Any = parent.attr == "format" and self.names.get_call(parent)
            return bool(call) and self._is_used_as(call, subject, seen)
        if isinstance(parent, ast.Subscript) and parent.value is node:
            return self._mentions(parent.slice, subject)
        if isinstance(parent, ast.Compare):
            others = [n for n in (parent.left, *parent.comparators) if n is not node]
            return any(self._is_compared_value(n, subject, seen) for n in others)
        if isinstance(parent, ast.keyword):
            if parent.arg in ("default", "choices", "const"):
                call = self.names.parents[parent]
                is_named = self._is_used_in_lookup(parent, subject)
                return is_named or self._is_used_as(call, subject, seen)
            if parent.arg == "type":
                owner: Any = self.names.parents[parent]
                return self.names.get(getattr(owner, "func", None)) == "torch.device"
            return bool(subject.words.search(parent.arg or "")) or (
                self._find_callee(self.names.parents[parent]) is not None
                and self._is_variable(parent.arg or "", subject, seen)
            )
        if isinstance(parent, ast.Call):
            return self._is_argument(node, parent, subject, seen)
        if isinstance(parent, ast.Dict):
            keys = [k for k, value in zip(parent.keys, parent.values) if value is node]
            if keys and subject.words.search(get_word(keys[0])):
                return True
            return self._is_used_as(parent, subject, seen)
        return any(
            self._is_variable(w, subject, seen) for w in self._name(node, parent)
        )

    def _find_unpacked(self, node: ast.AST) -> ast.AST | None:
        """The `b` of `a, b = 1, "cuda"`."""
        values = self.names.parents[node]
        assignment = self.names.parents.get(values)
        if isinstance(values, ast.Tuple) and isinstance(assignment, ast.Assign):
            pairs = zip(getattr(assignment.targets[0], "elts", ()), values.elts)
            return next((target for target, value in pairs if value is node), None)
        return None

    def _is_compared_value(
        self, other: ast.AST, subject: Subject, seen: set[str]
    ) -> bool:
        if isinstance(other, ast.Name):
            return self._is_variable(other.id, subject, seen)
        # `x.type()` is a name such as "torch.cuda.FloatTensor".
        is_call = isinstance(other, ast.Call) and not other.args
        if is_call and get_word(getattr(other, "func", None)) == "type":
            return subject is DEVICE
        return self._mentions(other, subject)

    def _name(self, node: ast.AST, parent: Any) -> list[str]:
        """The variables, the parameter or the function that get this value."""
        if isinstance(parent, ast.arguments):
            positional = [*parent.posonlyargs, *parent.args]
            pairs = [*zip(reversed(positional), reversed(parent.defaults))]
            defaults = [*pairs, *zip(parent.kwonlyargs, parent.kw_defaults)]
            return [parameter.arg for parameter, value in defaults if value is node]
        if isinstance(parent, ast.Return):
            return [self.names.owners[parent].rpartition(".")[2]]
        if type(parent).__name__ == "MatchValue":
            ancestors = self.names.list_ancestors(parent)
            match: Any = next(a for a in ancestors if hasattr(a, "subject"))
            return list(filter(None, map(get_word, ast.walk(match.subject))))
        if isinstance(parent, ast.Subscript) and parent.slice is node:
            # Only a table that is named for devices has them as its keys.
            is_literal = get_word(parent.value) == "Literal"
            return self._name(parent, self.names.parents[parent]) if is_literal else []
        if isinstance(parent, ast.arg):
            return [parent.arg]
        targets: Any = getattr(parent, "targets", [getattr(parent, "target", None)])
        parts = (part for target in targets if target for part in ast.walk(target))
        return [word for word in map(get_word, parts) if word not in ("", "self")]

    def _is_used_in_lookup(self, argument: ast.AST, subject: Subject) -> bool:
        """As in `add_argument("--device", default="cuda")`."""
        call: Any = self.names.parents[argument]
        keys = [key for key in getattr(call, "args", ()) if key is not argument]
        texts = (get_word(key) for key in keys if type(key) is ast.Constant)
        words = (text.lstrip("-").replace("-", "_") for text in texts)
        return any(self._is_variable(word, subject, {""}) for word in words)

    def _find_callee(self, call: Any) -> Any:
        return self._functions.get(get_word(getattr(call, "func", None)))

    def _is_argument(
        self, node: ast.AST, call: ast.Call, subject: Subject, seen: set[str]
    ) -> bool:
        word = get_word(call.func)
        if node not in call.args:
            return False
        if word in LOOKUPS:
            # The key of a setting is no device, but its default may be.
            is_key = node is call.args[word == "getattr" and len(call.args) > 1]
            if is_key or word in ("add_argument", "option"):
                return False
            if isinstance(node, ast.Constant) and self._is_used_in_lookup(
                node, subject
            ):
                return True
            if word == "parametrize":
                return self._mentions(call.args[0], subject)
            return self._is_used_as(call, subject, seen)
        if word in ("startswith", "replace", "append", "find"):
            return self._mentions(call.func, subject)
        if word == "str":
            return self._is_used_as(call, subject, seen)
        function = self.names.get(call.func)
        if subject.words.search(word) or re.match(TAKERS[subject.ours], function):
            return True
        if callee := self._find_callee(call):
            parameters = [p.arg for p in list_parameters(callee)]
            parameters = [p for p in parameters if p not in ("self", "cls")]
            named = [
                name for name, value in zip(parameters, call.args) if value is node
            ]
            return any(self._is_variable(name, subject, seen) for name in named)
        return False


# Functions that take a device or a backend by position.
TAKERS = {
    "npu": r"torch\.((cuda|amp)\.\w+$|device|autocast|(jit\.)?load$|Generator|Event)",
    "hccl": r"torch\.distributed\.",
}
