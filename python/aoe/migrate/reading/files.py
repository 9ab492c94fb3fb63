"""The files of the input, and their copy."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Iterable, Mapping, Sequence

from ..messages import Refusal, say

# An empty file in each folder of results. Its time is when the last copy was made.
STAMP = ".aoe-migrate"
LEFT_OUT = {".git", ".hg", ".svn", "__pycache__", "transplant_result_file", STAMP}
# A folder that has one of these is an environment, or our own result.
FOREIGN = "pyvenv.cfg", "conda-meta", STAMP


class Tree:
    """All paths but `root` and `input` are relative to `root`."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise Refusal("no-input", path)
        self.input = Path(os.path.abspath(path))
        self.root = self.input.resolve() if path.is_dir() else self.input.parent
        self.name = self.input.name if path.is_dir() else self.input.stem
        self.files: list[Path] = []
        self.folders: list[Path] = []
        self.links: dict[Path, str] = {}
        self.notes: list[str] = []
        if path.is_dir():
            self._walk(Path())
            self.scripts = [file for file in self.files if file.suffix == ".py"]
        else:
            self.files = [Path(path.name)] if path.is_file() else []
            self.scripts = [file for file in self.files if file.suffix in ("", ".py")]
        if not self.scripts:
            raise Refusal("no-scripts", path)

    def _walk(self, folder: Path) -> None:
        try:
            entries = sorted((self.root / folder).iterdir())
        except OSError as error:
            self.notes.append(say("not-read", folder, error.strerror))
            return
        for path in entries:
            name = folder / path.name
            if path.name in LEFT_OUT:
                continue
            if path.is_symlink():
                self._add_link(name)
            elif path.is_file():
                self.files.append(name)
            elif path.is_dir() and not any(os.path.exists(path / f) for f in FOREIGN):
                self.folders.append(name)
                self._walk(name)

    def _add_link(self, name: Path) -> None:
        """A link stays a link, so that a data set is not copied."""
        path = self.root / name
        real = Path(os.path.realpath(path))
        if self.root in (real, *real.parents):
            self.links[name] = os.path.relpath(real, path.parent)
        elif name.suffix == ".py" and os.path.isfile(real):
            self.files.append(name)
        else:
            self.links[name] = str(real)
            if os.path.isdir(real):
                self.notes.append(say("link-not-followed", name))

    def name_module(self, file: Path, search_path: Sequence[Path]) -> tuple[str, str]:
        """The names by which Python imports a file, and its package."""
        path = self.root / file
        tops = [top for top in search_path if top in path.parents]
        packages = [p for p in path.parents if os.path.isfile(p / "__init__.py")]
        top = self.root
        if tops:
            top = max(tops, key=lambda folder: len(folder.parts))
        elif inside := [p for p in packages if self.root in (p, *p.parents)]:
            top = inside[-1].parent
            while top in packages and top != top.parent:
                top = top.parent
        package = ".".join(path.parent.relative_to(top).parts)
        if file.stem == "__init__":
            return package, package
        return f"{package}.{file.stem}".lstrip("."), package

    def check_target(self, target: Path) -> None:
        if target.resolve() in (self.root, *self.root.parents):
            raise Refusal("input-in-output", self.input, target)

    def check_nothing_is_lost(self, target: Path, edited: Iterable[Path]) -> None:
        """Refuses to replace a file that is newer than our last copy."""
        stamp = target / STAMP
        copied = stamp.stat().st_mtime_ns if stamp.exists() else -1
        for name in [*self.files, *self.links, *edited]:
            path = target / name
            if os.path.lexists(path) and path.lstat().st_mtime_ns > copied:
                raise Refusal("would-overwrite", path)

    def copy(self, target: Path, edited: Mapping[Path, bytes]) -> list[str]:
        """Returns a note for each file that could not be read."""
        notes = []
        # Nothing is written through a link that an earlier copy left.
        for name in self.folders:
            if (target / name).is_symlink():
                (target / name).unlink()
            (target / name).mkdir(exist_ok=True)
        for name, real in self.links.items():
            (target / name).unlink(missing_ok=True)
            (target / name).symlink_to(real)
        for name in self.files:
            original, path = self.root / name, target / name
            if not os.access(original, os.R_OK):
                notes.append(say("not-copied", name))
                continue
            path.unlink(missing_ok=True)
            if name in edited:
                path.write_bytes(edited[name])
            else:
                shutil.copyfile(original, path)
            path.chmod(original.stat().st_mode & 0o777 | 0o200)
        for name in edited.keys() - set(self.files):
            (target / name).unlink(missing_ok=True)
            (target / name).write_bytes(edited[name])
        (target / STAMP).touch()
        return notes


def make_result_folder(target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    if not (target / STAMP).exists():
        (target / STAMP).touch()
        os.utime(target / STAMP, (0, 0))  # Nothing has been copied yet.
