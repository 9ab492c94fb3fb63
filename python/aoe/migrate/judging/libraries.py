"""The mode `third_party`: which functions of a library reach what an NPU lacks."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import Iterable, Iterator

from ..findings import Finding, Kind
from ..messages import Refusal, say
from ..reading.index import Index
from ..reading.source import MOST_BYTES

API_COLUMN, AFFECTED_COLUMN = "3rd-party API", "Affected 3rd-party API"
# A spreadsheet's cell has a limited size.
MOST_NAMES_IN_CELL, MOST_PLACES_IN_CELL = 100, 20


def find_class(callee: str) -> str:
    """Both an instance and an autograd function's `apply` run `forward`."""
    return re.sub(r"(\(\)|\.apply)$", "", callee)


class CallGraph:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.callers: dict[str, set[str]] = defaultdict(set)
        self.exports: dict[str, set[str]] = defaultdict(set)
        for use in index.uses:
            callee = index.follow(use.name)
            for name in callee, find_class(callee):
                if name in index.definitions:
                    self.callers[name].add(use.place.owner)
        for name in index.definitions:
            owner, _, method = name.rpartition(".")
            if method in ("__init__", "__call__", "forward", "backward"):
                self.callers[name].add(owner)
        packages = {module.rpartition(".")[0] for module in index.modules}
        members = defaultdict(list)
        for name in [*index.definitions, *index.aliases]:
            owner, _, word = name.rpartition(".")
            members[owner].append(word)
        for package in packages & index.modules:
            for module in self._list_stars(package):
                for word in members[module]:
                    name = f"{package}.{word}"
                    self.exports[find_class(index.follow(name))].add(name)
        # As in `ball_query = BallQuery.apply`.
        for name, value in index.aliases.items():
            if find_class(value) != value and name.rpartition(".")[0] in index.modules:
                self.exports[find_class(index.follow(value))].add(name)

    def _list_stars(self, package: str) -> list[str]:
        modules = [package]
        for module in modules:
            stars = self.index.inherited.get(module, ())
            modules += [star for star in stars if star not in modules]
        return modules

    def find_reaching(self, owner: str) -> set[str]:
        reached, waiting = {owner}, [owner]
        while waiting:
            callers = self.callers[waiting.pop()] - reached
            reached |= callers
            waiting += callers
        return reached & self.index.definitions.keys()

    def list_names(self, name: str) -> list[str]:
        """All the names by which users import a definition, the shortest first."""
        owner, _, word = name.rpartition(".")
        names = {name, *self.exports[name]}
        if owner in self.index.definitions:
            names.update(f"{export}.{word}" for export in self.exports[owner])
        return sorted(names, key=lambda name: (len(name), name))


def find_cuda_calls(index: Index) -> Iterator[Finding]:
    for use in index.uses:
        name = index.follow(use.name)
        if use.attribute == "cuda" and use.is_called:
            name = "torch.Tensor.cuda"
        elif not name.startswith("torch.cuda.") or "()" in name:
            continue
        yield Finding(Kind.CUDA, name, say("tip-cuda"), use.place)


def tabulate(index: Index, findings: Iterable[Finding]) -> dict[str, list[list[str]]]:
    graph = CallGraph(index)
    affected: dict[str, dict[str, set[str]]] = {
        stem: defaultdict(set)
        for stem in ("framework_unsupported_op", "cuda_op")
        + ("migration_needed_op", "unknown_op")
    }
    causes: dict[str, list[Finding]] = defaultdict(list)
    reaching: dict[str, set[str]] = {}
    for finding in findings:
        name, owner = finding.name, finding.place.owner
        if finding.kind is Kind.UNSUPPORTED and finding.tip == say("tip-extension"):
            stem, name = "cuda_op", name.rpartition(".")[2]
        elif finding.kind is Kind.UNSUPPORTED:
            stem = "framework_unsupported_op"
        elif finding.kind in (Kind.CUDA, Kind.UNKNOWN):
            stem = "migration_needed_op" if finding.kind is Kind.CUDA else "unknown_op"
        else:
            continue
        if owner not in reaching:
            reaching[owner] = graph.find_reaching(owner)
        affected[stem][name] |= reaching[owner]
        if finding.kind is Kind.UNSUPPORTED:
            for function in reaching[owner]:
                causes[function].append(finding)

    rows = [["File", API_COLUMN, "Message"]]
    for function, found in sorted(causes.items()):
        # Not translated: programs read PyTorch Analyse's form of it.
        message = "\n".join(
            f"file_path:{place.file}, start_line:{place.start}, api_name:{name}"
            for _, name, _, place in found[:MOST_PLACES_IN_CELL]
        )
        file = index.definitions[function].file
        rows.append([file, "\n".join(graph.list_names(function)), message])
    tables = {"full_unsupported_results": rows}
    for stem, by_api in affected.items():
        rows = [["OP Name" if stem == "cuda_op" else "Torch API", AFFECTED_COLUMN]]
        for api, functions in sorted(by_api.items()):
            names = sorted({name for f in functions for name in graph.list_names(f)})
            for start in range(0, len(names), MOST_NAMES_IN_CELL):
                rows.append([api, "\n".join(names[start : start + MOST_NAMES_IN_CELL])])
        tables[stem] = rows
    return tables


def read_library_apis(path: Path) -> set[str]:
    """Reads full_unsupported_results.csv, also as a spreadsheet saves it."""
    if path.stat().st_size > 10 * MOST_BYTES:
        raise Refusal("too-large", path, 10 * MOST_BYTES >> 20)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    header = re.search(rf'(?im)^(.*[,;\t])?[" ]*{API_COLUMN}[" ]*([,;\t].*)?$', text)
    if not header:
        raise Refusal("no-api-column", path, API_COLUMN)
    delimiter = max(",;\t", key=header[0].count)
    csv.field_size_limit(MOST_BYTES)
    try:
        lines = text[header.start() :].splitlines(keepends=True)
        titles, *rows = csv.reader(lines, delimiter=delimiter)
        column = [title.strip().lower() for title in titles].index(API_COLUMN.lower())
    except (csv.Error, ValueError) as error:
        raise Refusal("not-read", path, error) from None
    names = {name for row in rows for name in "".join(row[column : column + 1]).split()}
    return names | {re.sub(r"\.(forward|__init__)$", "", name) for name in names}
