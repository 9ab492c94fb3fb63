# RUN: %{fresh} && %{with-tools} %s

import json
import subprocess
from pathlib import Path

from servers import Server, refuses, tune, tuner

Path("model.mlir").write_text("""
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = ascend.unary relu %x : (tensor<64xf32>) -> tensor<64xf32>
  return %0 : tensor<64xf32>
}""")
TOKEN = "the right token, at length"
Path("right").write_text(TOKEN + "\n")
Path("wrong").write_text("the wrong token, at length\n")

server = Server("--threads=1", "--task-memory=1", "--token-file=right")
options = f"servers={server.address} bank=none budget=0"
refuses("refused us: the token is missing", tuner("model.mlir", options))
refuses(
    "refused us: the token is wrong", tuner("model.mlir", f"{options} token-file=wrong")
)
(task,) = tune("model.mlir", f"{options} token-file=right")["tasks"]
KEY, SCHEDULE = task["key"], {"fields": task["schedule"]}


def measure(server, key=KEY, schedules=(SCHEDULE,), token=TOKEN, station=0):
    request = {"task": {"key": key, "station": station}, "schedules": schedules}
    return server.call("Measure", request, token)


def expect(answer, status, message):
    assert answer.get("status") == status and message in answer["message"], answer


expect(measure(server, token="wrong"), "UNAUTHENTICATED", "wrong")
expect(server.call("Probe", {"task": {"key": KEY}}), "UNAUTHENTICATED", "missing")
expect(measure(server, key="x" * 300_000), "RESOURCE_EXHAUSTED", "larger than max")
expect(
    measure(server, schedules=[SCHEDULE] * 17), "INVALID_ARGUMENT", "1 to 16 schedules"
)
expect(measure(server, station=1), "INVALID_ARGUMENT", "no device 1")
for old, new, message in [
    ("64x", "6400000x", "more than the limit of 1 MiB"),
    ("1 thread", "9 threads", "but this is a host"),
    ("Relu($0)", 'ascend.weight "right"', "no kernel for"),
    ("$1=64x", "$1=65x", "no valid task"),
    ("v1;", "v0;", "this version spells the key as 'v1;"),
]:
    expect(measure(server, key=KEY.replace(old, new)), "INVALID_ARGUMENT", message)

# How a dump stored the tensors is part of a key, but means nothing to the host.
stored = KEY.replace(" -> ", " stored as NC1HWC0 to NC1HWC0 -> ")
assert measure(server, key=stored)["reply"]["measurements"][0]["samples_us"]

# After all that it still measures, and an illegal schedule fails alone.
illegal = {"fields": dict.fromkeys(task["schedule"], 1 << 40)}
good, bad = measure(server, schedules=[SCHEDULE, illegal])["reply"]["measurements"]
assert good["samples_us"] and "must be between" in bad["failure"]
refuses("Is the port free", ["aoe-server", f"--listen={server.address}"])
server.stop()

server = Server("--threads=1", "--request-timeout=0.001")
expect(measure(server), "ABORTED", "a request may take 0.001 s")
(task,) = tune("model.mlir", f"servers={server.address} bank=none")["tasks"]
assert task["status"] == "failed" and "may take 0.001 s" in task["note"], json.dumps(
    task
)
server.stop()

for name in ("ours", "theirs"):
    command = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
        f"-subj /CN={name} -addext subjectAltName=DNS:localhost "
        f"-keyout {name}.key -out {name}.pem"
    )
    subprocess.run(command.split(), check=True)
server = Server("--tls-cert=ours.pem", "--tls-key=ours.key", AOE_SERVER_TOKEN=TOKEN)
address = server.address.replace("127.0.0.1", "localhost")
options = f"servers={address} token-file=right bank=none budget=0"
assert tune("model.mlir", f"{options} server-ca=ours.pem")["target"] == "host"
refuses(
    "with this certificate for TLS?",
    tuner("model.mlir", f"{options} server-ca=theirs.pem"),
)
refuses("and without TLS?", tuner("model.mlir", options))
server.stop()

LISTEN = ["aoe-server", "--listen=127.0.0.1:0"]
refuses("give both --tls-cert and --tls-key", [*LISTEN, "--tls-key=ours.key"])
refuses(
    "'right' holds no PEM certificate",
    [*LISTEN, "--tls-cert=right", "--tls-key=ours.key"],
)
refuses(
    "the key the certificate's",
    [*LISTEN, "--tls-cert=ours.pem", "--tls-key=theirs.key"],
)
