"""Kills, crowds and starves tuners, and checks the bank after each.

A tuner logs its rounds, and banks a task before it starts the next. So the log
tells which tasks were finished, whatever the bank says.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

CANN_FILE = "Ascend910B2/unified_bank/Ascend910B2_24_AiCore_MatMulV3_runtime_kb.json"
WHOLE_BANK = {"aoe_bank.sqlite", "aoe_exported.jsonl", CANN_FILE}
FOREIGN = '{"id":1,"op":"of another tuner"}\n'


def write_model(name, numbers):
    """Skinny products, whose tilings gain and so reach CANN's file."""
    lines = []
    for number in numbers:
        rows = 4096 + 64 * number
        a, b, c = (
            f"tensor<{s}xf16>" for s in (f"{rows}x16384", "16384x24", f"{rows}x24")
        )
        lines.append(
            f"func.func @f{number}(%a: {a}, %b: {b}) -> {c} {{\n"
            f'  %c = ascend.matmul %a, %b : ({a}, {b}) -> {c} loc("task{number}")\n'
            f"  return %c : {c}\n}}\n"
        )
    Path(name).write_text("".join(lines))
    return name


def start(model, bank, report="none", **how):
    options = f"bank={bank} report={report} device=none log-rounds=true summary=false"
    return subprocess.Popen(
        ["aoe-opt", "-o", "/dev/null", model, f"--subgraph-tune={options}"],
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": os.path.abspath("spare")},
        **how,
    )


def finish(run):
    log = run.stderr.read()
    assert run.wait() == 0, log
    return log


def list_searched(log):
    return re.findall(r"'(task\d+)': Round 8/8", log)


def read_records(bank):
    """Our own reader opens it first, for SQLite's would repair it for us."""
    file = Path(bank, "aoe_bank.sqlite")
    if not file.exists():
        return {}
    listed = subprocess.run(
        ["aoe-bank", "list", bank], capture_output=True, text=True, check=False
    )
    if file.stat().st_size == 0:
        return {}
    assert listed.returncode == 0, listed.stderr
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return dict(database.execute("SELECT key, schedule FROM records"))


def list_files(bank):
    return {
        str(path.relative_to(bank)) for path in Path(bank).rglob("*") if path.is_file()
    }


def reset(bank):
    for folder in (bank, "spare"):
        shutil.rmtree(folder, ignore_errors=True)
    Path("spare").mkdir()
    Path(bank, CANN_FILE).parent.mkdir(parents=True)
    Path(bank, CANN_FILE).write_text(FOREIGN)


class Reference:
    """What an undisturbed run leaves."""

    def __init__(self, tasks):
        self.model = write_model("all.mlir", range(tasks))
        reset("reference")
        began = time.monotonic()
        finish(start(self.model, "reference", report="report"))
        self.seconds = time.monotonic() - began
        result = json.loads(Path("report/result.json").read_text())
        self.keys = {task["names"][0]: task["key"] for task in result["tasks"]}
        self.records = read_records("reference")
        self.cann = Path("reference", CANN_FILE).read_text()
        assert len(self.records) == tasks and self.cann.count("\n") > 1 + tasks // 2

    def check_survival(self, bank, finished):
        records = read_records(bank)
        assert records.items() <= self.records.items()
        lost = [name for name in finished if self.keys[name] not in records]
        assert not lost, f"finished, but not in the bank: {lost}"
        for file in Path(bank, CANN_FILE).parent.iterdir():
            assert file.read_text() in (FOREIGN, self.cann), f"{file} is half written"
        return records

    def check_rerun(self, bank, records):
        searched = {
            self.keys[name] for name in list_searched(finish(start(self.model, bank)))
        }
        assert searched == self.records.keys() - records.keys(), (
            "the rerun did not resume"
        )
        assert read_records(bank) == self.records
        assert Path(bank, CANN_FILE).read_text() == self.cann
        ledgers = [
            Path(folder, "aoe_exported.jsonl").read_text()
            for folder in (bank, "reference")
        ]
        assert ledgers[0] == ledgers[1]
        # SQLite ignores a journal that it never began to use.
        assert list_files(bank) - {"aoe_bank.sqlite-journal"} == WHOLE_BANK, list_files(
            bank
        )


def check_endings(reference, ending, count, chance):
    """A third come at any time, and the others near a commit or near the export."""
    seen = Counter()
    while seen["runs"] < count:
        reset("bank")
        run, log = start(reference.model, "bank"), ""
        tasks = len(reference.keys)
        awaited = chance.choice([0, chance.randint(1, tasks), tasks])
        while len(list_searched(log)) < awaited and (line := run.stderr.readline()):
            log += line
        time.sleep(
            chance.random() ** 2 * 0.01
            if awaited
            else chance.random() * reference.seconds
        )
        run.send_signal(ending)
        log += run.stderr.read()
        if run.wait() == 0:
            continue
        assert run.returncode == -ending, log
        seen["runs"] += 1
        seen["inside a transaction"] += Path("bank/aoe_bank.sqlite-journal").exists()
        seen["during or after the export"] += Path("bank/aoe_exported.jsonl").exists()
        reference.check_rerun(
            "bank", reference.check_survival("bank", list_searched(log)[:-1])
        )
    print(f"{ending.name}: {dict(seen)}; no finished task was lost")


def check_writers(reference, writers, rounds, chance):
    tasks = len(reference.keys)
    for _ in range(rounds):
        reset("bank")
        # Each has tasks of its own, and some that others race it for.
        models = [
            write_model(
                f"part{n}.mlir",
                {*range(n, tasks, writers), *chance.sample(range(tasks), 2)},
            )
            for n in range(writers)
        ]
        for run in [start(model, "bank") for model in models]:
            finish(run)
        assert read_records("bank") == reference.records
        lines = Path("bank", CANN_FILE).read_text().splitlines()
        assert sorted(lines) == sorted(reference.cann.splitlines())
    print(f"{writers} writers at once, {rounds} times: no record was lost")


def check_starved(reference, bank, run, cause, relieve=lambda: None):
    """Returns whether the run failed."""
    log = run.stderr.read()
    failed = run.wait() != 0
    assert not failed or (run.returncode == 1 and re.search(cause, log)), log
    relieve()
    finished = list_searched(log)
    if rescued := re.search(r"refused is in '(.*?)'", log):
        subprocess.run(
            ["aoe-bank", "merge", rescued[1], f"--bank={bank}"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
    elif "but it refused" in log:
        assert reference.records[reference.keys[finished.pop()]] in log
    reference.check_rerun(bank, reference.check_survival(bank, finished))
    return failed


def check_size_limits(reference, step):
    size = Path("reference/aoe_bank.sqlite").stat().st_size
    failures = []
    for limit in [*range(0, size, step), size - 1, 2 * size]:
        reset("bank")
        run = start(
            reference.model,
            "bank",
            preexec_fn=lambda limit=limit: resource.setrlimit(
                resource.RLIMIT_FSIZE, (limit, limit)
            ),
        )
        failures.append(
            check_starved(reference, "bank", run, "File too large|disk is full")
        )
    assert all(failures[:-1]) and not failures[-1], failures
    print(f"{len(failures) - 1} file-size limits: clear errors, and nothing lost")


def check_full_disk(reference, disk):
    bank, ballast = f"{disk}/bank", Path(disk, "ballast")
    free = 0
    while True:
        reset(bank)
        ballast.write_bytes(bytes(shutil.disk_usage(disk).free - free))
        run = start(reference.model, bank)
        if not check_starved(
            reference, bank, run, "No space left|disk is full", ballast.unlink
        ):
            break
        free += 4096
    assert free > 0
    print(f"{free // 4096} full disks: clear errors, and nothing lost")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=16)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument(
        "--interrupts", type=int, default=10, help="of SIGINT, and of SIGTERM"
    )
    parser.add_argument(
        "--crowds", type=int, default=10, help="how often 8 writers start at once"
    )
    parser.add_argument(
        "--limit-step", type=int, default=2048, help="bytes between size limits, or 0"
    )
    parser.add_argument("--small-disk", help="an empty file system, which this fills")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    # A shell starts its background jobs deaf to this, and they pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    reference = Reference(options.tasks)
    check_endings(reference, signal.SIGKILL, options.kills, chance)
    for ending in (signal.SIGINT, signal.SIGTERM):
        check_endings(reference, ending, options.interrupts, chance)
    check_writers(reference, 8, options.crowds, chance)
    if options.limit_step:
        check_size_limits(reference, options.limit_step)
    if options.small_disk:
        check_full_disk(reference, options.small_disk)


if __name__ == "__main__":
    main()
