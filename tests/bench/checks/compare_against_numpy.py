#!/usr/bin/env python3
"""Computes the figures of `compare` again, with NumPy over TensorFlow Lite's reference kernels.

    compare_against_numpy.py LITELENS_CLI FLOAT_MODEL QUANTIZED_MODEL [MORE PAIRS...]

The samples are seeded, smooth noise within the range of the quantized input. A layer's own error
comes from running that operator as a model of its own. Prints the largest differences.
"""
import copy
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as fb

SAMPLES = 16
Values = dict[int, np.ndarray]


def interpreter_for(content: bytes) -> Any:
    interpreter = tf.lite.Interpreter(
        model_content=content, experimental_preserve_all_tensors=True,
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF)
    interpreter.allocate_tensors()
    return interpreter


def real(stored: np.ndarray, detail: Any) -> np.ndarray:
    parameters = detail["quantization_parameters"]
    if len(parameters["scales"]) == 0 or stored.dtype.kind == "f":
        return stored.astype(np.float64)
    shape = [1] * max(stored.ndim, 1)
    shape[parameters["quantized_dimension"] if len(parameters["scales"]) > 1 else 0] = -1
    steps = stored.astype(np.int64) - parameters["zero_points"].reshape(shape)
    return (steps * parameters["scales"].reshape(shape)).astype(np.float32).astype(np.float64)


def stored(values: np.ndarray, detail: Any) -> np.ndarray:
    scale, zero_point = detail["quantization"]
    if scale > 0:
        limits = np.iinfo(detail["dtype"])
        steps = values.astype(np.float32) / np.float32(scale)
        values = np.clip(np.trunc(steps + np.copysign(0.5, steps)) + zero_point,
                         limits.min, limits.max)
    return values.astype(detail["dtype"]).reshape(detail["shape"])


def run(content: bytes, samples: list[list[np.ndarray]], tensors: set[int]) -> Values:
    """Each tensor's real values, a row a sample."""
    interpreter = interpreter_for(content)
    details = {detail["index"]: detail for detail in interpreter.get_tensor_details()}
    rows: dict[int, list[np.ndarray]] = {index: [] for index in tensors}
    for sample in samples:
        interpreter.reset_all_variables()
        for detail, values in zip(interpreter.get_input_details(), sample, strict=True):
            interpreter.set_tensor(detail["index"], stored(values, detail))
        interpreter.invoke()
        for index in tensors:
            rows[index].append(real(interpreter.get_tensor(index), details[index]).ravel())
    return {index: np.stack(values) for index, values in rows.items()}


def run_alone(model: Any, op: int, tensor: int, fed: Values) -> np.ndarray:
    single = copy.copy(model)
    graph = copy.copy(model.subgraphs[0])
    single.subgraphs, single.signatureDefs = [graph], None
    graph.operators, graph.outputs = [graph.operators[op]], [tensor]
    graph.inputs = sorted({int(index) for index in graph.operators[0].inputs if index in fed})
    builder = flatbuffers.Builder(0)
    builder.Finish(single.Pack(builder), b"TFL3")
    samples = [[fed[index][row] for index in graph.inputs] for row in range(SAMPLES)]
    return run(bytes(builder.Output()), samples, {tensor})[tensor]


def make_samples(inputs: list[Any]) -> list[list[np.ndarray]]:
    random = np.random.default_rng(7)

    def draw(detail: Any) -> np.ndarray:
        values = random.normal(size=detail["shape"])
        for axis in range(1, min(values.ndim, 3)):
            values = np.cumsum(values, axis)
        values = (values - values.min()) / max(np.ptp(values), 1e-9)
        if detail["quantization"][0] == 0:
            return values.astype(np.float32)
        limits = np.iinfo(detail["dtype"])
        low, high = real(np.array([limits.min, limits.max]), detail)
        return (low + values * (high - low)).astype(np.float32)
    return [[draw(detail) for detail in inputs] for _ in range(SAMPLES)]


def our_report(cli: str, paths: list[str], samples: list[list[np.ndarray]]) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(position)) for position in range(len(samples[0]))]
        for position, folder in enumerate(folders):
            folder.mkdir()
            for number, sample in enumerate(samples):
                sample[position].tofile(folder / f"{number:03}.bin")
        command = [cli, "compare", *paths, "--json", "--dataset", ",".join(map(str, folders))]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def gaps(ours: Any, reference: np.ndarray, values: np.ndarray) -> list[float]:
    """In dB, as shares of RMSE and of the largest error, and in cosine. Float noise counts as 0."""
    noise, signal = np.sum((values - reference) ** 2), np.sum(reference ** 2)
    if noise <= signal * 1e-10 and (ours["exact"] or ours["sqnr_db"] > 100):
        return [0.0] * 4
    cosine = np.sum(values * reference) / np.sqrt(signal * np.sum(values ** 2))
    return [abs(ours["sqnr_db"] - 10 * np.log10(signal / noise)),
            abs(ours["rmse"] / np.sqrt(noise / reference.size) - 1),
            abs(ours["max_error"] / np.abs(values - reference).max() - 1),
            abs(ours["cosine"] - cosine)]


def check_pair(cli: str, paths: list[str]) -> None:
    contents = [Path(path).read_bytes() for path in paths]
    interpreters = [interpreter_for(content) for content in contents]
    details = [{detail["index"]: detail for detail in interpreter.get_tensor_details()}
               for interpreter in interpreters]
    samples = make_samples(interpreters[1].get_input_details())
    report = our_report(cli, paths, samples)
    rows = {row["candidate"]["tensor"]: row for row in report["activations"]}
    partner = {tensor: row["reference"]["tensor"] for tensor, row in rows.items()}
    exact = run(contents[0], samples, set(partner.values()))
    free = run(contents[1], samples, set(rows))
    fed = {tensor: exact[partner[tensor]] for tensor in rows}
    model = fb.ModelT.InitFromPackedBuf(contents[1], 0)

    found: dict[str, list[list[float]]] = {"weights": [], "own": [], "accumulated": []}
    for weight in report["weights"]:
        tensors = [weight["reference"]["tensor"], weight["candidate"]["tensor"]]
        found["weights"].append(gaps(weight["error"], *(
            real(interpreters[side].get_tensor(index), details[side][index]).ravel()
            for side, index in enumerate(tensors))))
    clipping, top1 = [0.0], []
    for tensor, row in rows.items():
        found["accumulated"].append(gaps(row["accumulated"], fed[tensor], free[tensor]))
        if (op := row["candidate"]["operator"]) is not None:
            found["own"].append(gaps(row["own"], fed[tensor], run_alone(model, op, tensor, fed)))
        detail = details[1][tensor]
        if row["clipped"] is not None:
            limits, (scale, zero) = np.iinfo(detail["dtype"]), detail["quantization"]
            steps = fed[tensor] / scale + zero
            outside = (steps < limits.min - 1) | (steps > limits.max + 1)
            clipping.append(abs(row["clipped"] - outside.mean()))
        if row["top1_agreement"] is not None:
            tops = [values.reshape(-1, detail["shape"][-1]).argmax(1)
                    for values in (fed[tensor], free[tensor])]
            top1.append(f"{row['top1_agreement']:.3f} and {np.mean(tops[0] == tops[1]):.3f}")
    print(f"{Path(paths[1]).stem}: {len(report['unpaired'])} unpaired; clipping differs by "
          f"{max(clipping):.1e}; top-1 {', '.join(top1)}")
    for kind, table in found.items():
        db, rmse, largest, cosine = np.max(table, axis=0)
        print(f"  {len(table):3} {kind:12} SQNR {db:.4f} dB, RMSE {rmse:.2%}, "
              f"max error {largest:.2%}, cosine {cosine:.1e}")


if __name__ == "__main__":
    for first in range(2, len(sys.argv), 2):
        check_pair(sys.argv[1], sys.argv[first:first + 2])
