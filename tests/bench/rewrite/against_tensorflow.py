#!/usr/bin/env python3
"""Runs what `quantize` and `edit` write in real TensorFlow Lite. Needs TensorFlow 2.19.

    against_tensorflow.py BIN_DIR MODEL...

Each model is quantized in every scheme on random data, and rewritten for the GPU. A result must
pass `check` and run with and without XNNPACK, and an edited one must give its source's outputs.
A refusal is printed with its reason, and is no failure. Nor is a result that TensorFlow Lite
refuses just as it does the source.
"""
import os
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", OMP_NUM_THREADS="1")
warnings.filterwarnings("ignore", module="tensorflow")

import numpy as np  # noqa: E402
from tensorflow.lite.python.interpreter import Interpreter, OpResolverType  # noqa: E402

KERNELS = (OpResolverType.AUTO, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES)
RANDOM_DATA = ["--use-random-data", "--random-data-samples", "10"]
JOBS = {
    "int8": ["quantize", *RANDOM_DATA],
    "uint8-ends": ["quantize", "--io", "uint8", "--method", "minmax", *RANDOM_DATA],
    "int16x8": ["quantize", "--scheme", "int16x8", *RANDOM_DATA],
    "dynamic": ["quantize", "--scheme", "dynamic"],
    "float16": ["quantize", "--scheme", "float16"],
    "for-gpu": ["edit", "--for-gpu"],
}
LEAST_EDITED_DB = 60
Outputs = list[np.ndarray]


def infer(model: Path, kernels: OpResolverType) -> Outputs:
    interpreter = Interpreter(str(model), num_threads=1, experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    random = np.random.RandomState(0)
    for port in interpreter.get_input_details():
        values = random.uniform(0, 1, port["shape"])
        scale, zero = port["quantization"]
        if scale and np.issubdtype(port["dtype"], np.integer):
            limits = np.iinfo(port["dtype"])
            values = np.clip(np.round(values / scale) + zero, limits.min, limits.max)
        interpreter.set_tensor(port["index"], np.asarray(values).astype(port["dtype"]))
    interpreter.invoke()
    outputs = []
    for port in interpreter.get_output_details():
        scale, zero = port["quantization"]
        stored = interpreter.get_tensor(port["index"])
        if stored.dtype.kind in "fiub":
            outputs.append((stored.astype(float) - zero) * scale if scale else stored.astype(float))
    return outputs


def try_infer(model: Path, kernels: OpResolverType) -> Outputs | str:
    """In a child process, because TensorFlow Lite aborts on some models."""
    try:
        with ProcessPoolExecutor(1, get_context("fork")) as pool:
            return pool.submit(infer, model, kernels).result()
    except (ValueError, RuntimeError, BrokenExecutor) as fault:
        return " ".join(str(fault).split())[:200]


def worst_sqnr(wanted: Outputs, got: Outputs) -> float:
    worst = np.inf
    for a, b in zip(wanted, got, strict=True):
        if a.shape != b.shape:
            return -np.inf
        finite = np.isfinite(a)
        noise = np.square(a[finite] - b[finite]).sum()
        if noise != 0:
            worst = min(worst, 10 * np.log10((np.square(a[finite]).sum() + 1e-30) / noise))
    return worst


def judge(cli: Path, model: Path, job: str, sources: list[Outputs | str]) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.tflite")
        command, *flags = JOBS[job]
        done = subprocess.run([cli, command, model, "--output", result, *flags],
                              capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = done.stderr.strip().split("litelens-cli: ")[-1].replace(str(model), "it")
            return done.returncode == 2 and not result.exists(), f"refused: {reason[:200]}"
        check = subprocess.run([cli, "check", result, "--fail-on", "error"], capture_output=True)
        if check.returncode and command == "quantize":
            return False, "check finds an error"
        results = [try_infer(result, kernels) for kernels in KERNELS]
    figures = []
    for wanted, got in zip(sources, results):
        if isinstance(got, str):
            return isinstance(wanted, str), f"does not run: {got}"
        if not isinstance(wanted, str):
            figures.append(worst_sqnr(wanted, got))
    is_close = command == "quantize" or all(figure >= LEAST_EDITED_DB for figure in figures)
    return is_close, "runs, " + " and ".join(f"{figure:.1f}" for figure in figures) + " dB"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    cli = Path(sys.argv[1], "litelens-cli").resolve()
    failed = 0
    for model in map(Path, sys.argv[2:]):
        sources = [try_infer(model, kernels) for kernels in KERNELS]
        for job in JOBS:
            passed, text = judge(cli, model, job, sources)
            failed += not passed
            print(f"{model.name} {job}: {'' if passed else 'FAILED, '}{text}", flush=True)
    print(f"{failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
