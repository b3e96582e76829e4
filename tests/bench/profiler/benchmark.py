#!/usr/bin/env python3
"""Time tflite-profiler beside real TensorFlow Lite, and measure its peak memory.

    benchmark.py BIN_DIR REFERENCE_PY MODEL...

Run it with a Python that has TensorFlow, on an idle machine. Each model's samples are the raw
files in <model stem>_data beside it. Our times are of the whole process; each figure is the best
of --repeat runs. Exits with 1 if a target is missed.
"""
import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The reference's own timing, with its two slow peers left out.
FLOOR_ONLY = """
import runpy, sys, unittest.mock
sys.argv = sys.argv[1:]
sys.path.insert(0, sys.argv[0].rpartition("/")[0])
main = runpy.run_path(sys.argv[0])["main"]
main.__globals__.update(Calibrator=unittest.mock.Mock(), profile=unittest.mock.Mock())
main()
"""


@dataclass
class Bench:
    programs: Path
    reference: Path
    model: Path
    repeat: int
    missed: int = 0

    @property
    def data(self) -> Path:
        return self.model.with_name(self.model.stem + "_data")

    def peers(self, threads: int, floor_only: bool = True) -> dict[str, float]:
        command = [sys.executable, *(["-c", FLOOR_ONLY] if floor_only else []), str(self.reference),
                   "time", str(self.model), str(self.data), "--threads", str(threads)]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return dict(json.loads(output.splitlines()[-1]))

    def profile(self, data: Path, threads: int, *flags: str) -> tuple[float, float]:
        """Seconds, and peak resident megabytes."""
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(self.programs / "tflite-profiler"), "--input", str(self.model), "--dataset",
             str(data), "--output", os.devnull, "--threads", str(threads), *flags],
            stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"tflite-profiler failed on {self.model}")
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6

    def report(self, name: str, figure: str, target: str = "", met: bool = True) -> None:
        self.missed += not met
        print(f"  {name:<24}{figure:<30}{target}{'' if met else '  MISSED'}", flush=True)

    def best_times(self, threads: int, modes: list[list[str]]) -> list[float]:
        """The floor, then each mode. They take turns, so that all meet the same machine."""
        rounds = [[self.peers(threads)["inference"],
                   *(self.profile(self.data, threads, *flags)[0] for flags in modes)]
                  for _ in range(self.repeat)]
        return [min(times) for times in zip(*rounds)]

    def speed(self, cores: int) -> None:
        floor, exact, single = self.best_times(cores, [[], ["--single-pass"]])
        self.report("inference (the floor)", f"{floor:.2f} s")
        for name, seconds, most in (("exact", exact, 2.5), ("single pass", single, 1.5)):
            self.report(name, f"{seconds:.2f} s, {seconds / floor:.2f} x", f"at most {most} x",
                        seconds <= most * floor)

    def others(self, cores: int) -> None:
        times = self.peers(cores, floor_only=False)
        for name in ("calibrator", "script"):
            self.report(name, f"{times[name]:.2f} s, {times[name] / times['inference']:.2f} x")

    def scaling(self, _cores: int) -> None:
        one, two = self.best_times(1, [[]]), self.best_times(2, [[]])
        floor, ours = one[0] / two[0], one[1] / two[1]
        self.report("two threads", f"{ours:.2f} x (floor {floor:.2f} x)",
                    "at least 1.8 x where the floor is", ours >= 1.8 or floor < 1.8)

    def memory(self, cores: int) -> None:
        peaks = []
        for count in (20, 2000):
            with tempfile.TemporaryDirectory() as folder:
                for index, file in zip(range(count), itertools.cycle(sorted(self.data.iterdir()))):
                    (Path(folder) / f"{index:04}.bin").symlink_to(file.resolve())
                peaks.append(self.profile(Path(folder), cores)[1])
        most = (cores + 1) * self.model.stat().st_size / 1e6 + 150
        self.report("20 and 2,000 samples", f"{peaks[0]:.0f} and {peaks[1]:.0f} MB",
                    f"alike, at most {most:.0f} MB", peaks[1] <= min(most, peaks[0] * 1.05 + 2))


def main() -> None:
    parts = ["speed", "others", "scaling", "memory"]
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    cores, missed = len(os.sched_getaffinity(0)), 0
    for model in arguments.models:
        bench = Bench(arguments.programs, arguments.reference.resolve(), model, arguments.repeat)
        print(f"{model.stem}: {len(list(bench.data.iterdir()))} samples, {cores} cores", flush=True)
        for part in arguments.only or parts:
            getattr(bench, part)(cores)
        missed += bench.missed
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
