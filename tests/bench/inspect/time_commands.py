#!/usr/bin/env python3
"""Time the inspection commands of litelens-cli, with their peak resident memory.

    time_commands.py LITELENS_CLI MODEL... [--runs N] [--tensorflow PYTHON]

For each model: `analyze`, `info`, and `values` and `stats` of its last largest constant. With
--tensorflow, also a fresh process of that Python running TensorFlow's own Analyzer. Each figure is
the median of whole processes, after one run that warms the file cache. Needs GNU time.
"""
import argparse
import json
import math
import statistics
import subprocess
import time
from pathlib import Path

ANALYZER = ("import sys, tensorflow as tf; "
            "tf.lite.experimental.Analyzer.analyze(model_path=sys.argv[1])")


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def peak_megabytes_of(command: list[str]) -> float:
    """Through GNU time, because a child of Python would inherit Python's own peak."""
    done = subprocess.run(["time", "-f", "%M", *command], check=True, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def commands_for(cli: str, model: str, tensorflow: str | None) -> dict[str, list[str]]:
    commands = {verb: [cli, verb, model] for verb in ("analyze", "info")}
    tensors = json.loads(subprocess.check_output([cli, "tensors", model, "--json"]))["tensors"]
    if constants := [tensor for tensor in tensors if tensor["constant"]]:
        largest = max(reversed(constants), key=lambda tensor: tensor["bytes"])
        index, count = str(largest["index"]), math.prod(largest["shape"])
        commands["values, the last"] = [cli, "values", model, index, "--start", str(count - 1)]
        commands[f"stats of {count:,}"] = [cli, "stats", model, index]
    if tensorflow:
        commands["TensorFlow's Analyzer"] = [tensorflow, "-c", ANALYZER, model]
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cli")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tensorflow")
    args = parser.parse_args()
    for model in args.models:
        print(Path(model).name)
        for name, command in commands_for(args.cli, model, args.tensorflow).items():
            megabytes = peak_megabytes_of(command)
            seconds = statistics.median(seconds_of(command) for _ in range(args.runs))
            print(f"  {name:24} {seconds * 1000:9.1f} ms {megabytes:7.1f} MB")


if __name__ == "__main__":
    main()
