#!/usr/bin/env python3
"""Times the profile of each quantized model beside that of its float twin, on random data.

    time_twins.py PROFILER FLOAT QUANTIZED [FLOAT QUANTIZED...]

Both get the same number of samples: enough for the float model to take about half a second.
"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
FEWEST_SAMPLES = 20


def seconds(profiler: str, model: str, samples: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([profiler, "--input", model, "--use-random-data", "--random-data-samples",
                        str(samples), "--output", f"{folder}/profile.csv"],
                       check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    if len(sys.argv) < 4 or len(sys.argv) % 2 != 0:
        sys.exit(__doc__)
    profiler, *models = sys.argv[1:]
    for twins in zip(models[::2], models[1::2]):
        samples = FEWEST_SAMPLES
        while seconds(profiler, twins[0], samples) < 0.3:
            samples *= 3
        rounds = [[seconds(profiler, model, samples) for model in twins] for _ in range(ROUNDS)]
        plain, quantized = (min(times[twin] for times in rounds) for twin in (0, 1))
        print(f"{Path(twins[1]).stem}: {samples} samples, float {plain:.3f} s, "
              f"quantized {quantized:.3f} s, ratio {quantized / plain:.2f}", flush=True)


if __name__ == "__main__":
    main()
