"""Prints the closing line of a test run from lit's xUnit results."""

import sys
from xml.etree import ElementTree

results = ElementTree.parse(sys.argv[1])
total, failed, skipped = (
    len(results.findall(f".//{tag}")) for tag in ("testcase", "failure", "skipped")
)
line = f"{total - failed - skipped} passed, {failed} failed"
print(f"{line}, {skipped} skipped" if skipped else line)
