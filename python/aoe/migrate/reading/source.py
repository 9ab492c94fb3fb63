"""One Python file: its syntax tree, and edits that keep every other byte."""

from __future__ import annotations

import ast
import io
import itertools
import re
import tokenize
import warnings
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

from ..messages import Refusal

MOST_BYTES = 10 << 20


class Change(NamedTuple):
    """A row of change_list.csv. Programs read it, so it is not translated."""

    file: str
    start: int
    end: int
    operation: str
    message: str


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(re.sub(r"\r\n?", "\n", text))


class Source:
    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        try:
            if path.stat().st_size > MOST_BYTES:
                raise Refusal("too-large", name, MOST_BYTES >> 20)
            self.raw = path.read_bytes()
            head = io.BytesIO(self.raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
            self.encoding = tokenize.detect_encoding(head.readline)[0]
            text = self.raw.decode(self.encoding)
            self.tree = parse(text)
        except SyntaxError as error:
            raise Refusal("not-parsed", name, error.lineno or 1, error.msg) from None
        except UnicodeDecodeError as error:
            line = self.raw.count(b"\n", 0, error.start) + 1
            raise Refusal("not-decoded", name, line, self.encoding) from None
        except (OSError, ValueError, LookupError) as error:
            raise Refusal("not-read", name, error) from None
        # The tree counts columns in bytes of UTF-8, whatever the file's encoding is.
        self.data = text.encode()
        self.lines = self.data.splitlines(keepends=True)
        self._starts = [0, *itertools.accumulate(map(len, self.lines))]
        self._edits: dict[tuple[int, int], str] = {}
        self.changes: list[Change] = []
        # Before Python 3.12, what is inside an f-string has no true position.
        self.f_strings: dict[ast.AST, ast.JoinedStr] = {}

    def get_lines(self, node: Any) -> tuple[int, int]:
        node = self.f_strings.get(node, node)
        return node.lineno, node.end_lineno

    def get_span(self, node: Any) -> tuple[int, int]:
        node = self.f_strings.get(node, node)
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def get_text(self, node: ast.AST) -> str:
        start, end = self.get_span(node)
        return self.data[start:end].decode()

    def log(self, node: ast.AST, message: str, operation: str = "MODIFY") -> None:
        start, end = self.get_lines(node)
        end = start if operation == "INSERT" else end
        self.changes.append(Change(self.name, start, end, operation, message))

    def has_edit(self, node: ast.AST, prefix: str) -> bool:
        start, end = self.get_span(node)
        edits = self._edits.items()
        return any(start <= s < end and new.startswith(prefix) for (s, _), new in edits)

    def forget_edits(self) -> None:
        self._edits, self.changes = {}, []

    def replace_span(self, start: int, end: int, text: str) -> None:
        """Insertions at one place add up. An edit inside a larger one is dropped."""
        before = self._edits.get((start, end), "") if start == end else ""
        self._edits[start, end] = before + text

    def replace_word(self, node: ast.AST, old: str, new: str) -> bool:
        """Replaces a name, the name of an attribute, or a word of a string."""
        start, end = self.get_span(node)
        size = len(old.encode())
        if node in self.f_strings or isinstance(node, ast.Constant):
            places = list(self._probe(node, old))
        else:
            places = [end - size] if self.data[start:end].endswith(old.encode()) else []
        for place in places:
            self.replace_span(place, place + size, new)
        return bool(places)

    def _probe(self, node: ast.AST, word: str) -> Iterator[int]:
        """Finds a word in a string by changing each match, to see which node differs.

        This also tells apart the comments between the pieces of a long string.
        """
        root = self.f_strings.get(node, node)
        start, end = self.get_span(root)
        field = next(name for name in ("id", "attr", "value") if hasattr(node, name))
        index = list(ast.walk(root)).index(node)
        segment = self.data[start:end]
        for match in re.finditer(re.escape(word.encode()) + rb"(?!\w)", segment):
            probe = segment[: match.end()] + b"_" + segment[match.end() :]
            try:
                tree: Any = parse(f"({probe.decode()})").body[0]
            except SyntaxError:
                continue
            twin = list(ast.walk(tree.value))[index]
            if getattr(twin, field, None) != getattr(node, field):
                yield start + match.start()

    def insert_lines(self, statement: ast.stmt, lines: Sequence[str]) -> None:
        """Puts statements before another, with its indentation and line ending."""
        decorators = getattr(statement, "decorator_list", None)
        number = (decorators[0] if decorators else statement).lineno
        indent = self.lines[number - 1][: statement.col_offset].decode()
        if indent.strip():
            start = self.get_span(statement)[0]
            text = "".join(f"{line}; " for line in lines)
        else:
            start = self._starts[number - 1]
            text = "".join(indent + line + self.newline for line in lines)
        self.replace_span(start, start, text)
        self.log(statement, "; ".join(line.strip() for line in lines), "INSERT")

    def append_line(self, statement: Any, line: str) -> None:
        first, number = self.lines[statement.lineno - 1], statement.end_lineno
        indent = first[: len(first) - len(first.lstrip())].decode()
        gap = "" if self.lines[number - 1].endswith((b"\n", b"\r")) else self.newline
        start = self._starts[number]
        self.replace_span(start, start, gap + indent + line + self.newline)
        self.changes.append(Change(self.name, number, number, "INSERT", line))

    @property
    def newline(self) -> str:
        match = re.search(rb"\r\n?|\n", self.data)
        return match[0].decode() if match else "\n"

    def apply_edits(self) -> bytes:
        if not self._edits:
            return self.raw
        pieces, done = [], 0
        for start, end in sorted(self._edits, key=lambda s: (s[0], s[1] > s[0], -s[1])):
            if start >= done:
                pieces += [self.data[done:start], self._edits[start, end].encode()]
                done = end
        text = b"".join([*pieces, self.data[done:]]).decode()
        try:
            parse(text)
            return text.encode(self.encoding)
        except (SyntaxError, ValueError) as error:
            raise Refusal("not-edited", self.name, error) from None
