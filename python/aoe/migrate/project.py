"""Reads each script once, and gathers the findings of all."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Callable, Collection, Sequence

from .findings import Finding, Kind
from .judging import affinity
from .judging.apis import Judge
from .judging.other_files import check_other_files
from .judging.pitfalls import find_pitfalls
from .messages import Refusal, say
from .reading.files import Tree
from .reading.index import Index
from .reading.names import Names
from .reading.source import MOST_BYTES, Change, Source
from .support import Support


class Project:
    def __init__(
        self, tree: Tree, support: Support, search_path: Sequence[Path]
    ) -> None:
        self.tree, self.support = tree, support
        self.index = Index(search_path, support.marks)
        self.findings: list[Finding] = []
        self.affinities: list[affinity.Affinity] = []
        self.changes: list[Change] = []
        self.edited: dict[Path, bytes] = {}
        self.skipped: list[str] = []
        self._modules = {f: tree.name_module(f, search_path) for f in tree.scripts}
        for file, (module, _) in self._modules.items():
            is_in_package = os.path.isfile(tree.root / file.parent / "__init__.py")
            self.index.add_module(module, is_in_package)

    @property
    def notes(self) -> list[str]:
        return [*self.support.notes, *self.tree.notes, *self.skipped]

    def contains(self, pattern: bytes) -> bool:
        for file in self.tree.scripts:
            path = self.tree.root / file
            is_read = os.access(path, os.R_OK) and path.stat().st_size <= MOST_BYTES
            if is_read and re.search(pattern, path.read_bytes()):
                return True
        return False

    def read(self, visit: Callable[[Names], None]) -> None:
        """`visit` may edit each file, and add findings."""
        for file, (module, package) in self._modules.items():
            try:
                source = Source(self.tree.root / file, str(file))
                names = Names(source, module, package, self.support.marks)
                self.index.add(names)
                self.findings += find_pitfalls(names, self.support)
                self.affinities += affinity.find_masked_stores(names)
                visit(names)
                if (data := source.apply_edits()) != source.raw:
                    self.edited[file] = data
                    changes = source.changes
                    self.changes += sorted(
                        changes, key=lambda c: c.operation != "INSERT"
                    )
            except Refusal as refusal:
                self.skipped.append(str(refusal))
            except (RecursionError, MemoryError):
                self.skipped.append(say("too-deep", file))
        if len(self.skipped) == len(self._modules):
            raise Refusal("nothing-read", "\n".join(self.skipped))

    def judge(self, library_apis: Collection[str] = ()) -> None:
        self.findings += check_other_files(self.tree)
        operators = {f.name for f in self.findings if f.kind is Kind.EXTENSION}
        judge = Judge(self.support, self.index, operators, library_apis)
        self.findings += judge.check_project()
        self.affinities += affinity.find_calls(self.index)
        self.findings.sort(key=lambda finding: order_place(*finding.place[:2]))
        self.affinities.sort(key=lambda found: order_place(*found.place[:2]))


def order_place(file: str, line: int | str) -> tuple[str, int]:
    """Advice for the whole project comes first."""
    return (file, line) if isinstance(line, int) else ("", 0)
