"""Changes CUDA's names into the NPU's."""

from __future__ import annotations

import ast
import re
from typing import Any

from ..findings import Finding, Kind, locate
from ..messages import say
from ..reading import strings
from ..reading.index import Index
from ..reading.names import Names, get_word
from ..support import NPU_SPELLING, Support, spell_for_npu

RENAMED = {
    "torch.distributed.is_nccl_available": "is_hccl_available",
    "torch.distributed.Backend.NCCL": "HCCL",
}
SETTINGS = re.compile(r"(?i)_?(self|args?|opts?|options|cfg|conf(ig)?|flags|h?params)")
NPU_WORD = re.compile(r"(^|_)(npu|hccl)(_|:|$)")
CUDA_WORD = re.compile(r"(^|_)(cuda|nccl)(_|:|$)")


def mentions(node: ast.AST, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(get_word(part)) for part in ast.walk(node))


def find_device_choices(names: Names) -> set[ast.AST]:
    """All nodes of each `if` that has one branch for CUDA and another for the NPU."""
    found: set[ast.AST] = set()
    for node in names.owners:
        if not isinstance(node, (ast.If, ast.IfExp)) or node in found:
            continue
        tests, branch = [], node
        while True:
            tests.append(branch.test)
            rest: Any = branch.orelse
            rest = rest[0] if isinstance(rest, list) and len(rest) == 1 else rest
            if not isinstance(rest, (ast.If, ast.IfExp)):
                break
            branch = rest
        for_npu = [test for test in tests if mentions(test, NPU_WORD)]
        others = [test for test in tests if test not in for_npu]
        if for_npu and any(mentions(test, CUDA_WORD) for test in others):
            found.update(ast.walk(node))
    return found


def find_paired_code(names: Names) -> set[ast.AST]:
    """All nodes that define a name such as `has_cuda`, in a file with a `has_npu`."""
    defined: list[tuple[str, ast.AST]] = []
    for node in names.owners:
        if isinstance(node, ast.Assign):
            defined.append((get_word(node.targets[0]), node))
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            defined.append((node.name, node))
    words = {word.lower() for word, _ in defined}
    found: set[ast.AST] = set()
    for word, node in defined:
        twin = word.lower().replace("cuda", "npu")
        if twin not in ("npu", word.lower()) and twin in words:
            found.update(ast.walk(node))
    return found


class Rewriter:
    """The messages that it logs are msFmkTransplt's, for programs to read."""

    def __init__(
        self, names: Names, support: Support, index: Index, has_own_is_cuda: bool
    ) -> None:
        self.names, self.source = names, names.source
        self.support, self.index = support, index
        self.has_own_is_cuda = has_own_is_cuda
        self.doubts: list[Finding] = []
        self._moved_imports: set[ast.AST] = set()

    def rewrite(self) -> None:
        if not re.search(rb"(?i)cuda|nccl|profiler", self.source.data):
            return
        choices = find_device_choices(self.names) | find_paired_code(self.names)
        nodes = [node for node in self.names.owners if node not in choices]
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                self._rewrite_import(node)
        for node in nodes:
            if self.names.is_outermost(node):
                self._rewrite_name(node)
            if isinstance(node, ast.Attribute):
                self._rewrite_member(node)
            elif isinstance(node, ast.ClassDef):
                self._rewrite_class(node)
        words = strings.Strings(self.names)
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._rewrite_string(node, words)

    def _doubt(self, node: ast.AST, name: str, key: str) -> None:
        place = locate(self.source, node)
        self.doubts.append(Finding(Kind.WARNING, name, say(key), place))

    def _rewrite_import(self, node: ast.ImportFrom) -> None:
        """If only some of its names have twins, their uses change instead."""
        module = self.names.get(node)
        if not module.startswith("torch.") or not all(
            self.support.has_twin(f"{module}.{alias.name}".rstrip(".*"))
            and alias.name not in NPU_SPELLING
            for alias in node.names
        ):
            return
        start, end = self.source.get_span(node)
        text = self.source.data[start:end]
        if match := re.match(rb"(from\s+)" + re.escape(module.encode()), text):
            twin = spell_for_npu(module)
            self.source.replace_span(start + match.end(1), start + match.end(), twin)
            self.source.log(node, f"change module {module} to {twin}")
            self._moved_imports.add(node)

    def _rewrite_name(self, node: ast.AST) -> None:
        chain = [node]
        while isinstance(chain[0], ast.Attribute):
            chain.insert(0, chain[0].value)
        root, name = chain[0], self.names.get(node)
        if not name.startswith("torch.") or "()" in name:
            return
        if name in RENAMED:
            if len(chain) > 1:
                self._rename(node, RENAMED[name])
            else:
                self._doubt(node, name, "tip-nccl")
            return
        if not self.support.has_twin(name):
            return
        statement = self.names.imported.get(root)
        if statement is None and self.names.get(root) == "torch" and "profiler" in name:
            return
        is_changed = False
        if statement and statement not in self._moved_imports:
            twin = spell_for_npu(self.names.get(root))
            is_changed = self.source.replace_word(root, get_word(root), twin)
        for word, part in zip(map(get_word, chain[1:]), chain[1:]):
            if word in NPU_SPELLING and word != "torch":
                is_changed |= self.source.replace_word(part, word, NPU_SPELLING[word])
        if is_changed:
            kind = "function" if self.names.get_call(node) else "module"
            self.source.log(node, f"change {kind} {name} to {spell_for_npu(name)}")

    def _rename(self, node: ast.AST, new: str) -> None:
        old = get_word(node)
        if self.source.replace_word(node, old, new):
            if self.names.get_call(node):
                self.source.log(node, f"change function {old} to {new}")
            else:
                self.source.log(node, f'replace attribute "{old}" with "{new}"')

    def _rewrite_member(self, node: ast.Attribute) -> None:
        if node.attr not in ("cuda", "is_cuda") or not isinstance(node.ctx, ast.Load):
            return
        owner, is_called = self.names.get(node.value), self.names.get_call(node)
        root = node.value
        while isinstance(root, ast.Attribute):
            root = root.value
        is_imported = isinstance(self.names.imported.get(root), ast.Import)
        is_module = is_imported and root is node.value or self.index.is_module(owner)
        if owner in ("torch.Tensor", "torch.nn.Module"):
            self._rename(node, node.attr.replace("cuda", "npu"))
        elif is_module or strings.OTHER_FRAMEWORKS.match(owner):
            return
        elif node.attr == "cuda":
            if is_called or self._is_method(node):
                self._rename(node, "npu")
        elif self.support.name_api(f"{owner}.is_cuda"):
            self._rename(node, "is_npu")
        elif is_called or SETTINGS.fullmatch(get_word(node.value)):
            return
        elif self.has_own_is_cuda:
            self._doubt(node, "is_cuda", "tip-own-is-cuda")
        else:
            self._rename(node, "is_npu")

    def _is_method(self, node: ast.Attribute) -> bool:
        """Tells `move = model.cuda` from a setting such as `args.cuda`."""
        if self.support.name_api(self.names.get(node)) == "torch.Tensor.cuda":
            return True
        owner = ast.dump(node.value)
        return any(
            isinstance(other, ast.Attribute)
            and other.attr in ("cuda", "cpu", "to")
            and self.names.get_call(other)
            and self.names.owners[other] == self.names.owners[node]
            and ast.dump(other.value) == owner
            for other in self.names.owners
        ) and not SETTINGS.fullmatch(get_word(node.value))

    def _rewrite_class(self, node: ast.ClassDef) -> None:
        """Calls of `.cuda()` change, so a class's own method must change too."""
        methods = {m.name: m for m in node.body if isinstance(m, ast.FunctionDef)}
        method = methods.get("cuda")
        if not method or "npu" in methods:
            return
        if any("property" in get_word(d) for d in method.decorator_list):
            return
        if any(get_word(d) in ("setter", "getter") for d in method.decorator_list):
            return
        start, end = self.source.get_span(method)
        if match := re.match(rb"def[\s\\]+(cuda)", self.source.data[start:end]):
            self.source.replace_span(start + match.start(1), start + match.end(), "npu")
            self.source.log(method, "change function cuda to npu")
            # As in `to_gpu = cuda`.
            for part in ast.walk(node):
                is_name = isinstance(part, ast.Name)
                if is_name and self.names.get(part) == self.names.get(method):
                    self._rename(part, "npu")

    def _rewrite_string(self, node: ast.Constant, words: strings.Strings) -> None:
        text = get_word(node)
        is_indexed = strings.INDEXED_DEVICES.fullmatch(text)
        if strings.BACKEND_MAP.fullmatch(text):
            pairs = [("cuda", "npu"), ("nccl", "hccl")]
        elif is_indexed or text == "cuda":
            pairs = [("cuda", "npu")]
        elif strings.DOTTED_NAME.fullmatch(text):
            pairs = [("cuda", "npu")] if self.support.has_twin(text.rstrip(".")) else []
        elif text in ("nccl", "NCCL"):
            pairs = [(text, "hccl" if text.islower() else "HCCL")]
        else:
            return
        subject = strings.DEVICE if "cuda" in text else strings.BACKEND
        if words.is_prose(node) or subject.ours in words.list_siblings(node):
            return
        if words.is_for_other_framework(node):
            self._doubt(node, f'"{text}"', "tip-framework")
            return
        parent = self.names.parents[node]
        # A table of backends changes in both its key and its value, or in neither.
        is_entry = isinstance(parent, ast.Dict) and any(
            node in pair and tuple(map(get_word, pair)) == ("cuda", "nccl")
            for pair in zip(parent.keys, parent.values)
        )
        if is_entry and "npu" in map(get_word, ast.iter_child_nodes(parent)):
            return
        has_index = isinstance(parent, ast.JoinedStr) and len(parent.values) == 2
        if isinstance(parent, ast.BinOp) and parent.left is node:
            has_index = get_word(getattr(parent.right, "func", None)) == "str"
        is_clear = has_index if text == "cuda:" else not text.isalpha()
        is_sure = is_clear or is_entry or words.is_about(node, subject)
        for old, new in pairs:
            if is_sure and self.source.replace_word(node, old, new):
                end = ":" if is_indexed else ""
                self.source.log(node, f'replace string "{old}{end}" with "{new}{end}"')
            else:
                self._doubt(node, f'"{old}"', "tip-string")
