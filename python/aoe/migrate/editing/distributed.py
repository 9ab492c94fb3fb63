"""Changes a script for one device into one that torchrun starts on several."""

from __future__ import annotations

import ast
import os
from pathlib import Path
from typing import Any

from ..findings import Finding, Kind, locate
from ..messages import DATA, Refusal, say
from ..reading.files import Tree
from ..reading.names import FUNCTIONS, Names, get_argument, get_word
from ..support import Support
from . import insertion

HELPER = "aoe_distributed"
ALREADY_PARALLEL = {
    "torch.distributed.init_process_group",
    "torch.nn.DataParallel",
    "torch.nn.parallel.DistributedDataParallel",
}
# DistributedDataParallel must come after these, since it fixes the parameters.
PREPARING = {"to", "cuda", "npu", "half", "float", "bfloat16", "requires_grad_"}
HARMLESS = {*PREPARING, "train", "eval", "parameters", "named_parameters", "zero_grad"}
HARMLESS |= {"state_dict", "load_state_dict", "modules", "named_modules", "cpu"}


class Distributor:
    """Each reason to refuse is kept for `finish`, so that no file is only skipped."""

    def __init__(self, tree: Tree, support: Support, main: Path, model: str) -> None:
        self.support, self.model = support, model
        paths = {os.path.realpath(path) for path in (main, tree.root / main)}
        files = [f for f in tree.scripts if os.path.realpath(tree.root / f) in paths]
        if not files:
            raise Refusal("no-main", main, tree.input)
        self.main, self.helper = files[0], files[0].with_name(f"{HELPER}.py")
        self.is_helper_new = self.helper not in tree.files
        self.doubts: list[Finding] = []
        self._refusals: list[Refusal] = []
        self._has_loader = self._has_model = False

    def rewrite(self, names: Names) -> None:
        source, before = names.source, len(names.source.changes)
        for node in names.owners:
            if isinstance(node, ast.Call):
                self._rewrite_call(names, node)
        if source.name == str(self.main):
            self._wrap_model(names)
        if len(source.changes) > before:
            insertion.insert_before_torch(names, [f"import {HELPER}"], is_needed=True)

    def finish(self) -> dict[Path, bytes]:
        """Returns the files to add."""
        if not self._has_model:
            self._refusals.append(Refusal("no-model", self.main, self.model))
        if not self._has_loader:
            self._refusals.append(Refusal("no-loader"))
        if self._refusals:
            raise self._refusals[0]
        text = (DATA / self.helper.name).read_bytes()
        return {self.helper: text} if self.is_helper_new else {}

    def _rewrite_call(self, names: Names, call: ast.Call) -> None:
        source, name = names.source, names.get(call.func)
        api, new = self.support.name_api(name), ""
        if api in ALREADY_PARALLEL:
            line = source.get_lines(call)[0]
            self._refusals.append(Refusal("already-parallel", source.name, line, api))
        elif api == "torch.save":
            new = "save"
        elif api == "torch.utils.data.DataLoader":
            shuffle = get_argument(call, 2, "shuffle")
            has_sampler = any("sampler" in (k.arg or "") for k in call.keywords)
            is_shuffled = shuffle and getattr(shuffle, "value", True) is not False
            if has_sampler or len(call.args) > 3:
                self._doubt(names, call, api, "tip-sampler")
            elif is_shuffled:
                new = "make_loader"
        self._has_loader |= new == "make_loader" or name == f"{HELPER}.make_loader"
        if new and call not in source.f_strings:
            source.replace_span(*source.get_span(call.func), f"{HELPER}.{new}")
            source.log(call, f"change function {api} to {HELPER}.{new}")

    def _doubt(self, names: Names, node: ast.AST, name: str, key: str) -> None:
        place = locate(names.source, node)
        self.doubts.append(Finding(Kind.WARNING, name, say(key), place))

    def _prepares(self, names: Names, use: ast.AST) -> bool:
        """Whether this use of the model sets it, moves it or changes its layers."""
        node: Any = use
        while isinstance(names.parents[node], (ast.Attribute, ast.Subscript)):
            node = names.parents[node]
        if isinstance(node.ctx, ast.Store):
            return True
        call = names.get_call(node)
        if call and get_word(node).endswith(("parameters", "children")):
            loop = names.parents[call]
            is_loop = isinstance(loop, ast.For)
            return is_loop and "requires_grad" in names.source.get_text(loop)
        return bool(call) and node is not use and get_word(node) in PREPARING

    def _wrap_model(self, names: Names) -> None:
        source = names.source
        if f"{HELPER}.wrap" in names.resolved.values():
            self._has_model = True
            return
        uses = [
            node
            for node in names.parents
            if isinstance(node, (ast.Name, ast.Attribute))
            and get_word(node) == self.model.rpartition(".")[2]
            and source.get_text(node) == self.model
        ]
        # Each use, by its statement in the body of its function or of the module.
        statements = {use: find_statement(names, use) for use in uses}
        stores = [use for use in uses if isinstance(use.ctx, ast.Store)]
        scopes = {names.parents[statements[use]] for use in stores}
        if len(scopes) != 1:
            return
        ours = [use for use in uses if names.parents[statements[use]] in scopes]
        prepared = [statements[use] for use in ours if self._prepares(names, use)]
        last = max(prepared, key=source.get_span)
        block = insertion.get_block(names, last)
        early = [use for use in ours if statements[use].lineno <= last.lineno]
        is_unused = last is block[-1] and "." not in self.model
        if is_unused or any(may_train(names, use) for use in early):
            return
        self._has_model = True
        source.append_line(last, f"{self.model} = {HELPER}.wrap({self.model})")
        for use in uses:
            member = names.parents[use]
            is_method = isinstance(member, ast.Attribute) and names.get_call(member)
            is_later = use not in ours or statements[use].lineno > last.lineno
            if is_method and is_later and get_word(member) not in HARMLESS:
                self._doubt(names, use, source.get_text(member), "tip-bypass")


def may_train(names: Names, use: ast.AST) -> bool:
    """Whether the model is called, or is given to code that could call or keep it."""
    parent = names.parents[use]
    call = names.parents[parent] if isinstance(parent, ast.keyword) else parent
    if not isinstance(call, ast.Call):
        return False
    is_harmless = get_word(call.func) in ("print", "deepcopy", "isinstance", "info")
    return not is_harmless and names.get(call.func) != "torch.compile"


def find_statement(names: Names, node: Any) -> Any:
    """The body of `if __name__ == "__main__"` counts as a function's."""
    while True:
        parent = names.parents[node]
        is_scope = isinstance(parent, (ast.Module, *FUNCTIONS))
        if isinstance(node, ast.stmt) and (is_scope or insertion.is_main_guard(parent)):
            return node
        node = parent
