"""Starts aoe-servers on loopback, and tuners that use them."""

import atexit
import json
import os
import subprocess
from pathlib import Path


class Server:
    def __init__(self, *flags, **variables):
        self.process = subprocess.Popen(
            ["aoe-server", "--listen=127.0.0.1:0", *flags],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **variables},
        )
        atexit.register(self.process.kill)
        self.banner = self.process.stdout.readline()
        assert self.banner.startswith("Listening on 127.0.0.1:"), self.banner
        self.address = self.banner.split()[2]

    def call(self, method, request, token=""):
        """One call of measure.proto, as a tuner's relay makes it."""
        lines = [
            {"address": self.address, "token": token},
            {"method": method, "request": request, "seconds": 600},
        ]
        answers = subprocess.check_output(
            ["aoe-server", "--relay"],
            input="".join(json.dumps(line) + "\n" for line in lines),
            text=True,
        )
        return json.loads(answers.splitlines()[1])

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0


def tuner(model, options):
    return ["aoe-opt", "-o", "/dev/null", model, f"--subgraph-tune=report=. {options}"]


def read_result():
    return json.loads(Path("result.json").read_text())


def tune(model, options):
    subprocess.run(tuner(model, options), check=True)
    return read_result()


def refuses(message, command):
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 1 and message in run.stderr, (message, run)
