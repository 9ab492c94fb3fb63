# RUN: %{fresh} && %{python} %s

"""A worker that runs kernels on one thread has further ones only to compile."""

import signal
import subprocess
from pathlib import Path

Path("model.mlir").write_text("""
func.func @main(%x: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %0 = ascend.unary relu %x : (tensor<64x64xf32>) -> tensor<64x64xf32>
  return %0 : tensor<64x64xf32>
}""")


def count_threads(compilers):
    options = f"target=host threads=1 bank=none log-rounds=true compilers={compilers}"
    tuner = subprocess.Popen(
        [
            "aoe-opt",
            "model.mlir",
            "--ascend-partition=target=host",
            f"--ascend-tune={options}",
        ],
        stderr=subprocess.PIPE,
    )
    assert b"Round 1/8" in tuner.stderr.readline()
    tuner.send_signal(signal.SIGSTOP)
    worker = Path(f"/proc/{tuner.pid}/task/{tuner.pid}/children").read_text().strip()
    count = len(list(Path(f"/proc/{worker}/task").iterdir()))
    tuner.kill()
    return count


assert count_threads(5) - count_threads(3) == 2
