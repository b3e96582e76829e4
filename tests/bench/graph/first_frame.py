#!/usr/bin/env python3
"""Times the window from process start until it has saved its first complete frame and exited."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def run_once(program: Path, model: Path, folder: str) -> tuple[float, float]:
    """Returns the seconds taken and the peak resident megabytes."""
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_CONFIG_HOME": folder}
    start = time.perf_counter()
    with subprocess.Popen([program, model, "--screenshot", Path(folder, "frame.png")],
                          env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{program} failed on {model}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the litelens program")
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for model in arguments.models:
            run_once(arguments.program, model, folder)  # Warms the file and font caches.
            runs = [run_once(arguments.program, model, folder) for _ in range(arguments.runs)]
            seconds = [run[0] for run in runs]
            print(f"{model.name}: median {statistics.median(seconds):.3f} s "
                  f"({min(seconds):.3f} to {max(seconds):.3f}), "
                  f"{max(run[1] for run in runs):.0f} MB resident")


if __name__ == "__main__":
    main()
