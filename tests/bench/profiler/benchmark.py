#!/usr/bin/env python3
"""Time LiteLens beside real TensorFlow Lite, and measure its peak memory.

    benchmark.py BIN_DIR MODEL...

Run it with a Python that has TensorFlow, on an idle machine. A model needs one float input; it gets
seeded noise. Our times are of the whole process. The programs take turns, so that all meet the same
machine, and the best time of each counts.
"""
import argparse
import os
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

from peers import Peers, seconds_of, write_samples


def report(name: str, figure: str) -> None:
    print(f"  {name:<26}{figure}", flush=True)


@dataclass
class Bench:
    programs: Path
    model: Path
    data: Path
    peers: Peers
    repeat: int
    cores: int

    def command(self, data: Path, threads: int, *flags: str) -> list[str]:
        return [str(self.programs / "tflite-profiler"), "--input", str(self.model), "--dataset",
                str(data), "--output", os.devnull, "--threads", str(threads), *flags]

    def profile(self, threads: int, *flags: str, avx512: bool = True) -> float:
        environment = {**os.environ, **({} if avx512 else {"LITELENS_NO_AVX512": "1"})}
        return seconds_of(lambda: subprocess.run(self.command(self.data, threads, *flags),
                                                 env=environment, check=True, capture_output=True))

    def best_times(self, *programs: Callable[[], float]) -> list[float]:
        rounds = [[program() for program in programs] for _ in range(self.repeat)]
        return [min(times) for times in zip(*rounds)]

    def predict(self) -> float:
        command = [str(self.programs / "litelens-cli"), "run", str(self.model), "--dataset",
                   str(self.data), "--threads", str(self.cores)]
        return seconds_of(lambda: subprocess.run(command, check=True, capture_output=True))

    def speed(self) -> None:
        profile = partial(self.profile, self.cores)
        floor, run, exact, single, narrow = self.best_times(
            partial(self.peers.inference, self.cores), self.predict, profile,
            partial(profile, "--single-pass"), partial(profile, avx512=False))
        report("inference (the floor)", f"{floor:.2f} s")
        for name, seconds in (("run", run), ("exact", exact), ("single pass", single)):
            report(name, f"{seconds:.2f} s, {seconds / floor:.2f} x")
        report("exact, held to AVX2", f"{narrow:.2f} s, {narrow / exact:.2f} x exact")

    def others(self) -> None:
        report("calibrator", f"{self.peers.calibrator():.2f} s")
        report("script", f"{self.peers.script(self.cores):.2f} s")

    def scaling(self) -> None:
        times = self.best_times(lambda: self.profile(1), lambda: self.peers.inference(1),
                                lambda: self.profile(2), lambda: self.peers.inference(2))
        report("two threads", f"{times[0] / times[2]:.2f} x (floor {times[1] / times[3]:.2f} x)")

    def memory(self) -> None:
        """By GNU time, since a child of this process would start with TensorFlow's memory."""
        files = sorted(self.data.iterdir())
        for count in (20, 2000):
            with tempfile.TemporaryDirectory() as folder:
                for number in range(count):
                    Path(folder, f"{number:05}.bin").symlink_to(files[number % len(files)])
                command = ["time", "-f", "%M", *self.command(Path(folder), self.cores)]
                timed = subprocess.run(command, check=True, capture_output=True, text=True)
            report(f"{count} samples", f"{int(timed.stderr.split()[-1]) * 1024 / 1e6:.0f} MB")


def main() -> None:
    parts = ["speed", "others", "scaling", "memory"]
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=50)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    for model in arguments.models:
        print(f"{model.stem}: {arguments.samples} samples, {cores} cores", flush=True)
        with tempfile.TemporaryDirectory() as data:
            peers = Peers(model.read_bytes(), write_samples(model, arguments.samples, Path(data)))
            bench = Bench(arguments.programs, model, Path(data), peers, arguments.repeat, cores)
            for part in arguments.only or parts:
                getattr(bench, part)()


if __name__ == "__main__":
    main()
