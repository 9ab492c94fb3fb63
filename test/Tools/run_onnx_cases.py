"""usage: run_onnx_cases.py LEAST_PASSED FOLDER...

Runs ONNX's conformance cases. Each must match its stored outputs or be refused
with a message, and none may give a wrong value or crash.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def run(case):
    command = ["aoe-run", case / "model.onnx", "--test-data=test_data_set_0"]
    result = subprocess.run(
        [*command, "--bank=none", "--threads=1"], capture_output=True, text=True
    )
    if result.returncode == 0 and "matches" in result.stderr:
        return "passed"
    if result.returncode == 1 and "does not match" not in result.stderr:
        return "refused"
    return f"{case.name}: status {result.returncode}: {result.stderr}"


cases = [case for folder in sys.argv[2:] for case in sorted(Path(folder).iterdir())]
with ThreadPoolExecutor(os.cpu_count()) as pool:
    outcomes = list(pool.map(run, cases))
wrong = [outcome for outcome in outcomes if outcome not in ("passed", "refused")]
print(*wrong, f"{outcomes.count('passed')} of {len(cases)} cases match", sep="\n")
sys.exit(bool(wrong) or outcomes.count("passed") < int(sys.argv[1]))
