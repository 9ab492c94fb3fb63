"""Finds and runs the commands."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Mapping, Sequence, Union

PathLike = Union[str, "os.PathLike[str]"]
# CANN has an `aoe` too, but only our folder of programs has this one.
MARKER = "aoe-host-worker"


class Error(Exception):
    """A command has failed. The text is the command's own message."""

    def __init__(
        self, text: str, command: Sequence[str] = (), returncode: int = 1
    ) -> None:
        super().__init__(text)
        self.command, self.returncode = list(command), returncode


def find_program(name: str) -> Path:
    package = Path(__file__).resolve().parent
    folders = [package / "toolkit/bin", package.parent.parent / "build/bin"]
    if on_path := shutil.which(MARKER):
        folders.append(Path(on_path).parent)
    if home := os.environ.get("AOE_HOME"):
        folders = [Path(home, "bin")]
    for folder in folders:
        if (folder / name).exists():
            return folder / name
    raise Error(
        f"{name} is not in {' or '.join(map(str, folders))}; install the wheel,"
        " or set AOE_HOME to the folder that has aoe-mlir's bin/"
    )


def spell_value(value: Any) -> str:
    """A list gets commas, and a dict of shapes gets ATC's syntax."""
    if isinstance(value, Mapping):
        return ";".join(f"{name}:{spell_value(part)}" for name, part in value.items())
    if isinstance(value, (list, tuple)):
        is_nested = any(isinstance(part, (list, tuple)) for part in value)
        return (";" if is_nested else ",").join(map(spell_value, value))
    return str(value)


def spell_flags(flags: Mapping[str, Any]) -> list[str]:
    """True is a switch, and None and False are left out."""
    return [
        f"--{name}" if value is True else f"--{name}={spell_value(value)}"
        for name, value in flags.items()
        if value is not None and value is not False
    ]


def make_environment() -> dict[str, str]:
    """The search of plans needs a Python with NumPy, and this one may be on no PATH."""
    path = os.environ.get("PATH", os.defpath), os.path.dirname(sys.executable)
    return {**os.environ, "PATH": os.pathsep.join(path)}


def note(text: str) -> None:
    print(f"aoe: note: {text}", file=sys.stderr)


def is_error(line: str) -> bool:
    return "error: " in line or "错误：" in line


def run(name: str, words: Sequence[str], flags: Mapping[str, Any]) -> str:
    """Returns the summary. Progress and warnings go to `sys.stderr` as they come."""
    command = [str(find_program(name)), *words, *spell_flags(flags)]
    notices = f"{name}: ", "progress: ", "进度："
    lines: list[str] = []
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            command,
            env=make_environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    if line.startswith(notices) and not is_error(line):
                        sys.stderr.write(line)
                    else:
                        lines.append(line)
            except KeyboardInterrupt:
                # A notebook interrupts only Python, and not its children.
                process.terminate()
                raise
        output.seek(0)
        printed = output.read().decode(errors="replace")
    if process.returncode == 0:
        return "".join(lines) + printed
    # A summary may come before the error.
    first = next((n for n, line in enumerate(lines) if is_error(line)), 0)
    # A gate, such as --fail_on_fault, prints only its summary.
    text = "".join(lines[first:]).strip() or printed.strip()
    raise Error(
        text or f"{name} ended with {process.returncode}", command, process.returncode
    )


def main() -> None:
    """The wheel's commands. Each becomes the program that has its name."""
    try:
        program = find_program(Path(sys.argv[0]).name)
    except Error as error:
        sys.exit(str(error))
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(program, [str(program), *sys.argv[1:]], make_environment())
