# RUN: %{fresh} && %{with-tools} %s

import os
import subprocess
from pathlib import Path

from servers import Server, read_result, refuses, tune, tuner

Path("model.mlir").write_text("""
func.func @main(%a: tensor<5x12xf32>, %b: tensor<12x9xf32>, %c: tensor<3x40xf32>)
    -> (tensor<5x9xf32>, tensor<3x40xf32>) {
  %0 = ascend.matmul %a, %b : (tensor<5x12xf32>, tensor<12x9xf32>) -> tensor<5x9xf32>
  %1 = ascend.softmax %c {axis = 1} : (tensor<3x40xf32>) -> tensor<3x40xf32>
  return %0, %1 : tensor<5x9xf32>, tensor<3x40xf32>
}""")
doomed, survivor = Server("--threads=1"), Server("--threads=2")
servers = f"servers={doomed.address},{survivor.address}"

# A server dies in the middle of the searches, and the other finishes them.
run = subprocess.Popen(
    tuner("model.mlir", f"{servers} bank=bank budget=600 log-rounds=true"),
    stderr=subprocess.PIPE,
    text=True,
)
first = run.stderr.readline()
doomed.process.kill()
print(first, run.stderr.read())
assert run.wait() == 0
assert "Round 1/8" in first and "(measured)" in first
result = read_result()
assert result["target"] == "host" and not result["search"]["cut_short"]
assert [
    (task["source"], task["bank_update"], task["note"]) for task in result["tasks"]
] == [("measured", "add", "")] * 2
(warning,) = result["warnings"]
assert f"the server at {doomed.address} was lost" in warning["message"]

# The records are those that the servers' machine looks for.
result = tune("model.mlir", "target=host threads=1 bank=bank")
assert [task["status"] for task in result["tasks"]] == ["banked"] * 2

# One that is down from the start is left out, but some server must answer.
result = tune("model.mlir", f"{servers} threads=1 bank=bank")
assert [task["status"] for task in result["tasks"]] == ["banked"] * 2
assert f"{doomed.address} does not answer" in result["warnings"][0]["message"]
refuses("Is aoe-server running there", tuner("model.mlir", f"servers={doomed.address}"))

ip, port = survivor.address.split(":")
flags = ["--job_type=2", "--model=model.mlir", f"--ip={ip}", f"--port={port}"]
printed = subprocess.check_output(
    ["aoe", *flags, "--budget=1"],
    env=os.environ | {"TUNE_BANK_PATH": "."},
    stderr=subprocess.STDOUT,
    text=True,
)
assert "(measured)" in printed and "on the servers" in printed, printed

only = f"servers={survivor.address} bank=none"
refuses(
    "it has 2 threads, but the target has 3", tuner("model.mlir", f"{only} threads=3")
)
refuses(
    "it measures for host, but the target is Ascend910B3",
    tuner("model.mlir", f"{only} target=910B3"),
)
survivor.stop()
