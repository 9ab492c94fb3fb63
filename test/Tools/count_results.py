"""Prints the closing line of a test run from lit's JSON results."""

import json
import sys
from collections import Counter
from pathlib import Path

tests = json.loads(Path(sys.argv[1]).read_text())["tests"]
codes = Counter(test["code"] for test in tests)
passed = codes.pop("PASS", 0)
skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED", "EXCLUDED"))
print(
    f"{passed} passed, {codes.total()} failed" + f", {skipped} skipped" * (skipped > 0)
)
