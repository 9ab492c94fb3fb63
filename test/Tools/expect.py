"""usage: expect.py REPORT_FOLDER EXPRESSION...

Fails unless each Python expression holds of the folder's result.json. Its
members are variables, `fused` counts the fusions by pattern, and `load` reads
another report.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace


def load(folder):
    text = Path(folder, "result.json").read_text()
    return json.loads(text, object_hook=lambda members: SimpleNamespace(**members))


result = load(sys.argv[1])
fused = Counter(fusion.pattern for fusion in result.fusions)
scope = {**vars(result), "fused": fused, "load": load}
broken = [claim for claim in sys.argv[2:] if not eval(claim, scope)]
if broken:
    sys.exit(f"not true: {broken}\nof {result}")
