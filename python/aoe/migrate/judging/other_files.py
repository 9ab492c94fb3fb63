"""Finds CUDA in what is not Python: extensions, settings and notebooks."""

from __future__ import annotations

import re
from typing import Iterator

from ..findings import LONGEST_CODE, Finding, Kind, Place
from ..messages import say
from ..reading.files import Tree
from ..reading.source import MOST_BYTES

NATIVE = {".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hpp"}
SETTINGS = {".sh", ".slurm", ".sbatch", ".yaml", ".yml", ".json", ".toml", ".ini"}
COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"')
MODULE = re.compile(r"\b(?:PYBIND11_MODULE|TORCH_LIBRARY\w*)\s*\(")
BINDING = re.compile(
    r"(?:\b\w+\s*\.\s*(?:def|impl)|class_\s*<[^;(]{0,200}>)\s*\(\s*"
    r'(?:TORCH_SELECTIVE_\w+\s*\(\s*)?"([\w:]+)'
)
SETTING = re.compile(
    r"(?i)CUDA_VISIBLE_DEVICES"
    r"|(device|backend|accelerator)\w{0,20}\W{1,8}(cuda|nccl)\b"
)


def find_bindings(file: str, text: str) -> Iterator[Finding]:
    def drop_comment(match: re.Match[str]) -> str:
        return match[0] if match[0][0] == '"' else "\n" * match[0].count("\n")

    text = COMMENT_OR_STRING.sub(drop_comment, text)
    module = MODULE.search(text)
    seen = set()
    for match in BINDING.finditer(text, module.start() if module else len(text)):
        name = match[1].replace("::", ".")
        if name not in seen:
            seen.add(name)
            line = text.count("\n", 0, match.start(1)) + 1
            place = Place(file, line, line)
            yield Finding(Kind.EXTENSION, name, say("tip-extension"), place)


def find_settings(file: str, text: str) -> Iterator[Finding]:
    for number, line in enumerate(text.split("\n"), 1):
        if SETTING.search(line.partition("#")[0]):
            place = Place(file, number, number, line.strip()[:LONGEST_CODE])
            yield Finding(Kind.WARNING, "cuda", say("tip-setting"), place)


def check_other_files(tree: Tree) -> Iterator[Finding]:
    for file in tree.files:
        path, suffix = tree.root / file, file.suffix.lower()
        if suffix not in {*NATIVE, *SETTINGS, ".ipynb"}:
            continue
        try:
            if path.stat().st_size > MOST_BYTES:
                continue
            text = path.read_text(encoding="utf-8", errors="replace")
        except OSError as error:
            tree.notes.append(say("not-read", file, error.strerror))
            continue
        if suffix in NATIVE:
            yield from find_bindings(str(file), text)
        elif suffix in SETTINGS:
            yield from find_settings(str(file), text)
        elif "torch" in text:
            tree.notes.append(say("notebook", file))
