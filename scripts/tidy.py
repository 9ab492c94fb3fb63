"""Runs clang-tidy on the named sources, with the flags of the build in build/.

Most of its time goes to LLVM's headers, so the files of a folder are checked as
one text. Where that finds anything, it is halved, and only a lone file can fail.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile

TIDY = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy"]
MOST_FILES = 14
DECLARATION = re.compile(
    r"^(?!namespace|TEST|template|public|private|protected|using namespace)"
    r"(?:[A-Za-z][^(={\n]*?[ *&])?(\w+) ?(?:[(={[]|: )",
    re.MULTILINE,
)
INCLUDE = re.compile(r'#include ("[^"]*\.h"|<[^>]*>)$')


@dataclass
class Batch:
    flags: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def read_flags() -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        file = Path(entry["file"]).resolve()
        flags[file] = [*words[1 : words.index("-o")], f"-iquote{file.parent}"]
    return flags


def make_batches(files: list[Path]) -> list[Batch]:
    """Files that declare the same name at the top level cannot share a text."""
    flags = read_flags()
    batches: list[Batch] = []
    for file in files:
        names = set(DECLARATION.findall(file.read_text()))
        fitting = (
            batch
            for batch in batches
            if batch.flags == flags.get(file)
            and len(batch.files) < MOST_FILES
            and not batch.names & names
        )
        batch = next(fitting, Batch(flags.get(file, [])))
        if not batch.files:
            batches.append(batch)
        batch.files.append(file)
        batch.names |= names
    return sorted(batches, key=lambda batch: -len(batch.files))


def join_texts(files: list[Path]) -> str:
    lines: list[str] = []
    included: set[str] = set()
    for file in files:
        own = [line for line in file.read_text().splitlines() if line not in included]
        included.update(filter(INCLUDE.match, own))
        lines += [*own, ""]
    return "\n".join(lines)


def is_clean(files: list[Path], flags: list[str]) -> bool:
    if len(files) == 1:
        return subprocess.call([*TIDY, "-p=build", files[0]]) == 0
    with NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write(join_texts(files))
        joined.flush()
        done = subprocess.run([*TIDY, joined.name, "--", *flags], capture_output=True)
    half = len(files) // 2
    return done.returncode == 0 or (
        is_clean(files[:half], flags) & is_clean(files[half:], flags)
    )


def main() -> int:
    batches = make_batches(sorted(Path(name).resolve() for name in sys.argv[1:]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = [
            *pool.map(lambda batch: is_clean(batch.files, batch.flags), batches)
        ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
