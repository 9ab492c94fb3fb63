"""`analyze` and `convert`."""

from __future__ import annotations

import difflib
import io
import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import Sequence

from . import reports
from .editing import devices, insertion
from .editing.distributed import Distributor
from .editing.rewriting import Rewriter
from .findings import Finding, Kind
from .judging import libraries
from .judging.pitfalls import find_comparisons
from .messages import Refusal, say, warn
from .project import Project
from .reading.files import Tree, make_result_folder
from .reading.names import Names
from .support import Support

PAGE = "migration_report.html"
MOST_PRINTED = 12


def open_project(flags: Namespace, suffix: str) -> tuple[Project, Path]:
    support = Support(flags.version, flags.soc_version)
    search_path = [folder.resolve() for folder in getattr(flags, "env_path", [])]
    for folder in search_path:
        if not folder.is_dir():
            raise Refusal("no-folder", folder)
    tree = Tree(flags.input)
    target = (flags.output or Path()) / f"{tree.name}{suffix}"
    tree.check_target(target)
    return Project(tree, support, search_path), target


def spell_group(group: reports.Group) -> str:
    place = reports.spell_place(group.places[0])
    if len(group.places) > 1:
        place = say("and-more", place, len(group.places) - 1)
    return say("finding", say(group.kind.value), group.name, place, group.tip)


def report(
    project: Project,
    folder: Path,
    log: str,
    findings: Sequence[Finding],
    tables: reports.Tables,
    news: Sequence[str] = (),
) -> None:
    support, groups = project.support, reports.rank(findings)
    blocked = [g for g in groups if g.kind in (Kind.EXTENSION, Kind.UNSUPPORTED)]
    verdict = say("blocked", len(blocked)) if blocked else say("not-blocked")
    if "affinity_api_call" in tables and len(tables) == 1:
        verdict = say("affinities", len(findings))
    count = len(project.tree.scripts) - len(project.skipped)
    summary = [verdict, say("judged", count, support.chip, support.version), *news]
    make_result_folder(folder)
    for stem, rows in tables.items():
        reports.write_table(folder / f"{stem}.csv", rows)
    page = reports.render_page(project, summary, groups, tables)
    reports.write_text(folder / PAGE, page)
    ranked = [f"{n:3}. {spell_group(group)}" for n, group in enumerate(groups, 1)]
    counts = [f"{len(rows) - 1:6}  {stem}.csv" for stem, rows in tables.items()]
    lines = [*summary, *project.notes, *ranked, *counts, ""]
    reports.write_text(folder / log, "\n".join(lines))

    for note in project.notes:
        warn(note)
    shown = ranked[:MOST_PRINTED]
    if len(ranked) > MOST_PRINTED:
        shown.append(say("more-findings", len(ranked) - MOST_PRINTED))
    print(*summary, "", *shown, "", *counts, say("page", folder / PAGE), sep="\n")


def copy_project(project: Project, target: Path, overwrites: bool) -> None:
    if not overwrites:
        project.tree.check_nothing_is_lost(target, project.edited)
    make_result_folder(target)
    project.tree.notes += project.tree.copy(target, project.edited)


def add_recorder(flags: Namespace, project: Project, target: Path) -> None:
    scripts = []

    def visit(names: Names) -> None:
        if insertion.insert_recorder(names, len(project.tree.scripts) == 1):
            scripts.append(names.source.name)

    project.read(visit)
    if not scripts:
        raise Refusal("no-entry", flags.input)
    copy_project(project, target, flags.overwrite)
    package = shlex.quote(str(Path(__file__).resolve().parents[2]))
    lines = [say("recording", len(scripts), target)]
    lines += [f"  {script}" for script in scripts[:MOST_PRINTED]]
    lines.append(say("run-recorder", f"export PYTHONPATH=$PYTHONPATH:{package}"))
    log = "\n".join([*project.notes, *lines, ""])
    reports.write_text(target / "pytorch_analysis.txt", log)
    for note in project.notes:
        warn(note)
    print(*lines, sep="\n")


def analyze(flags: Namespace) -> None:
    library_apis = set().union(*map(libraries.read_library_apis, flags.api_files))
    project, target = open_project(flags, "_analysis")
    if flags.mode == "dynamic_shape":
        add_recorder(flags, project, target)
        return
    project.read(lambda names: project.findings.extend(find_comparisons(names)))
    project.judge(library_apis)
    findings = project.findings
    if flags.mode == "affinity_apis":
        findings = [found.as_finding() for found in project.affinities]
        tables = reports.tabulate_affinities(project)
    elif flags.mode == "third_party":
        kinds = Kind.EXTENSION, Kind.UNSUPPORTED, Kind.POSSIBLE, Kind.UNKNOWN
        findings = [finding for finding in findings if finding.kind in kinds]
        findings += libraries.find_cuda_calls(project.index)
        tables = libraries.tabulate(project.index, findings)
    else:
        tables = reports.tabulate_apis(findings)
    report(project, target, "pytorch_analysis.txt", findings, tables)


def print_diff(project: Project) -> None:
    """In each file's own encoding and line endings, so that `patch -p1` applies it."""
    for file, data in project.edited.items():
        path = project.tree.root / file
        old = io.BytesIO(path.read_bytes()).readlines() if path.exists() else []
        name = os.fsencode(file) + b"\t" * (" " in str(file))
        for line in difflib.diff_bytes(
            difflib.unified_diff,
            *(old, io.BytesIO(data).readlines()),
            *(b"a/" + name, b"b/" + name),
        ):
            ending = (
                b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n"
            )
            sys.stdout.buffer.write(line + ending)
    for note in project.notes:
        warn(note)
    for group in reports.rank(project.findings):
        if group.kind in (Kind.EXTENSION, Kind.UNSUPPORTED, Kind.WARNING):
            warn(spell_group(group))


def convert(flags: Namespace) -> None:
    if flags.modelarts:
        raise Refusal("no-modelarts")
    project, target = open_project(flags, "_msft_multi" if flags.main else "_msft")
    distributor = flags.main and Distributor(
        project.tree, project.support, flags.main, flags.target_model
    )
    has_own_is_cuda = project.contains(rb"\.is_cuda\s*=[^=]|def\s+is_cuda\b")
    lines = [insertion.TRANSFER] if flags.import_only else [insertion.IMPORT]
    if flags.specify_device or distributor:
        lines += devices.spell_choice("LOCAL_RANK" if distributor else "DEVICE_ID")

    def visit(names: Names) -> None:
        if distributor and names.source.name == str(distributor.helper):
            return
        rewriter = Rewriter(names, project.support, project.index, has_own_is_cuda)
        rewriter.rewrite()
        if flags.specify_device or distributor:
            devices.unfix_devices(names)
        uses_device = bool(names.source.changes)
        if flags.import_only:
            names.source.forget_edits()
            project.findings += find_comparisons(names)
        else:
            project.findings += rewriter.doubts
        insertion.insert_before_torch(names, lines, uses_device)
        if distributor:
            distributor.rewrite(names)

    project.read(visit)
    news = [say("converted", len(project.edited), len(project.changes), target)]
    if distributor:
        project.edited.update(distributor.finish())
        project.findings += distributor.doubts
        command = f"torchrun --nproc_per_node=8 {shlex.quote(str(distributor.main))}"
        news.append(say("run-distributed", command))
    project.judge()
    if flags.diff:
        print_diff(project)
        return
    copy_project(project, target, flags.overwrite)
    findings = project.findings + [found.as_finding() for found in project.affinities]
    tables = reports.tabulate_changes(project)
    tables.update(reports.tabulate_apis(project.findings))
    tables.update(reports.tabulate_affinities(project))
    folder = target / "transplant_result_file"
    report(project, folder, "msFmkTranspltlog.txt", findings, tables, news)
