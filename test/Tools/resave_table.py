"""usage: resave_table.py TABLE FOLDER

Saves a CSV table again in the ways that spreadsheets and people do.
"""

import csv
import io
import re
import sys
from pathlib import Path

rows = list(csv.reader(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()))
header, *body = rows


def render(table, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(table)
    return text.getvalue()


def with_decimal_commas(row):
    return [
        cell.replace(".", ",") if re.fullmatch(r"\d+\.\d+", cell) else cell
        for cell in row
    ]


def with_grouped_digits(row):
    return [
        f"{float(cell):,}" if re.fullmatch(r"\d+\.\d+", cell) else cell for cell in row
    ]


versions = {
    **{
        name: render(rows).encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-be", "gbk")
    },
    "old mac": render(rows, lineterminator="\r").encode(),
    "semicolons": render(map(with_decimal_commas, rows), delimiter=";").encode(),
    "tabs": render(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode(),
    "grouped": render(map(with_grouped_digits, rows)).encode(),
    "lower case": render(
        [
            [cell.lower() for cell in row]
            if index == 0
            else [row[0], *map(str.lower, row[1:])]
            for index, row in enumerate(rows)
        ]
    ).encode(),
    "reordered": render(row[::-1] for row in rows).encode(),
    "titled": render(
        [
            ["性能数据, step 3"],
            [],
            header,
            [""] * len(header),
            *body[:2],
            header,
            *body[2:],
            [],
        ]
    ).encode(),
    "spaced": render([f" {cell} " for cell in row] + [""] for row in rows).encode(),
}
Path(sys.argv[2]).mkdir()
for name, contents in versions.items():
    Path(sys.argv[2], f"{name}.csv").write_bytes(contents)
