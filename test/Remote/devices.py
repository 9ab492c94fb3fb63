# RUN: %{fresh} && %{with-tools} %s %{build}/test/stand-in

import os
import sqlite3
import sys
from pathlib import Path

from servers import Server, refuses, tune, tuner

Path("model.mlir").write_text("""
func.func @main(%a: tensor<192x256xf16>, %b: tensor<256x256xf16>)
    -> (tensor<192x256xf16>, tensor<192x256xf16>) {
  %0 = ascend.matmul %a, %b {transpose_b}
      : (tensor<192x256xf16>, tensor<256x256xf16>) -> tensor<192x256xf16>
  %1 = ascend.matmul %a, %b
      : (tensor<192x256xf16>, tensor<256x256xf16>) -> tensor<192x256xf16>
  return %0, %1 : tensor<192x256xf16>, tensor<192x256xf16>
}""")
STAND_IN = {"LD_LIBRARY_PATH": sys.argv[1], "AOE_LOCK_DIR": ".", "STAND_IN_LOG": "log"}


def list_devices(bank):
    rows = sqlite3.connect(f"{bank}/aoe_bank.sqlite").execute(
        "SELECT device FROM records"
    )
    return sorted(device for (device,) in rows)


BOTH = ["Ascend910B3, device 0", "Ascend910B3, device 1"]

# The server's chip is the target, and each of its devices takes a task.
server = Server("--device=0,1", STAND_IN_MODE="ignore", **STAND_IN)
result = tune("model.mlir", f"servers={server.address} bank=remote")
assert result["target"] == "Ascend910B3"
assert all("ignores the bank" in task["note"] for task in result["tasks"])
assert list_devices("remote") == BOTH
refuses("offers no device 5", tuner("model.mlir", f"servers={server.address} device=5"))
refuses("a limit on them", tuner("model.mlir", f"servers={server.address} ai-cores=4"))
server.stop()

# A tiling travels to the device, unless it is unsafe.
server = Server("--task-memory=1", **STAND_IN)
task = {"key": result["tasks"][0]["key"]}
default = result["tasks"][0]["schedule"]
planted = {
    **default,
    **{"usedCoreNum": 8, "singleCoreM": 48, "singleCoreN": 176, "singleCoreK": 256},
    **{"baseM": 48, "baseN": 176, "baseK": 32, "depthA1": 2, "depthB1": 8},
    **{
        "stepKa": 1,
        "stepKb": 4,
        "l2MTileBlock": 4,
        "l2NTileBlock": 2,
        "tilingEnable": 0,
    },
}
schedules = [default, planted, {**planted, "usedCoreNum": 99}, {"baseM": 1}]
answer = server.call(
    "Measure", {"task": task, "schedules": [{"fields": s} for s in schedules]}
)
first, second, unsafe, partial = answer["reply"]["measurements"]
assert abs(first["samples_us"][0] / second["samples_us"][0] - 1.4) < 0.001, answer
assert "cores" in unsafe["failure"] and "is missing" in partial["failure"], answer
answer = server.call("Probe", {"task": {"key": task["key"].replace("192", "19200")}})
assert answer["status"] == "INVALID_ARGUMENT" and "the limit is 1" in answer["message"]
server.stop()

# The tuner's own devices share the work in the same way.
os.environ.update(STAND_IN, STAND_IN_MODE="ignore")
tune("model.mlir", "target=910B3 device=0,1 bank=local")
assert list_devices("local") == BOTH
