#!/usr/bin/env python3
"""Compare what litelens-cli reads from models with real TensorFlow Lite, NumPy and h5py.

    compare_with_tensorflow.py LITELENS_CLI MODEL...

For every constant of every subgraph, the .npz and .h5 exports must hold TensorFlow Lite's stored
values and their dequantization; .npy, .csv, `values` and `stats` are checked on the largest
constant of each type. Needs TensorFlow, so it is run by hand.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import flatbuffers
import h5py
import numpy as np
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as fb

REFERENCE = tf.lite.experimental.OpResolverType.BUILTIN_REF


def cli(*arguments: object) -> str:
    return subprocess.run([sys.argv[1], *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


def run_alone(tensor: Any, data: Any, code: int | None, result_type: int) -> np.ndarray:
    """TensorFlow Lite's reading of one constant, or its result after one operator."""
    model, graph = fb.ModelT(), fb.SubGraphT()
    model.version, model.subgraphs, model.buffers = 3, [graph], [fb.BufferT(), fb.BufferT()]
    model.buffers[1].data = data
    source, result = fb.TensorT(), fb.TensorT()
    source.__dict__.update(tensor.__dict__, buffer=1)
    result.shape, result.type = tensor.shape, result_type
    graph.tensors, graph.inputs, graph.operators = [source, result], [], []
    graph.outputs, model.operatorCodes = [0 if code is None else 1], []
    if code is not None:
        opcode, op = fb.OperatorCodeT(), fb.OperatorT()
        opcode.builtinCode = opcode.deprecatedBuiltinCode = code
        op.inputs, op.outputs = [0], [1]
        model.operatorCodes, graph.operators = [opcode], [op]
    builder = flatbuffers.Builder(0)
    builder.Finish(model.Pack(builder), b"TFL3")
    interpreter = tf.lite.Interpreter(model_content=bytes(builder.Output()),
                                      experimental_op_resolver_type=REFERENCE)
    interpreter.allocate_tensors()
    interpreter.invoke()
    return interpreter.get_tensor(graph.outputs[0])


def stored_values(tensor: Any, data: Any) -> np.ndarray:
    if tensor.sparsity:
        return run_alone(tensor, data, fb.BuiltinOperator.DENSIFY, tensor.type)
    if tensor.type == fb.TensorType.INT4:
        plain = fb.TensorT()
        plain.shape, plain.type = tensor.shape, tensor.type
        return run_alone(plain, data, fb.BuiltinOperator.CAST, fb.TensorType.FLOAT32).astype("i1")
    return run_alone(tensor, data, None, tensor.type)


def real_values(tensor: Any, stored: np.ndarray, scales: np.ndarray | None) -> np.ndarray:
    quantization = tensor.quantization
    if scales is not None:
        blocks = stored.reshape(scales.size, -1) * scales.astype("f4").reshape(-1, 1)
        return blocks.reshape(stored.shape)
    if not quantization or quantization.scale is None or len(quantization.scale) == 0:
        return stored
    if stored.dtype in (np.int8, np.uint8) and not tensor.sparsity:
        return run_alone(tensor, stored.view("u1").ravel(), fb.BuiltinOperator.DEQUANTIZE, 0)
    # DEQUANTIZE takes no int32, int64 or per-axis int16.
    shape = [-1 if axis == quantization.quantizedDimension else 1 for axis in range(stored.ndim)]
    scale, zero_point = (np.reshape(x, shape if len(x) > 1 else ())
                         for x in (quantization.scale, quantization.zeroPoint))
    return ((stored.astype("f8") - zero_point) * scale.astype("f8")).astype("f4")


def constants(model: Any, content: bytes, graph: Any) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    stored = {}
    for index, tensor in enumerate(graph.tensors or []):
        buffer = model.buffers[tensor.buffer]
        data = buffer.data
        if buffer.offset > 1:
            data = np.frombuffer(content, "u1", buffer.size, buffer.offset)
        if tensor.quantization and tensor.shape is not None and len(tensor.shape) == 1:
            tensor.quantization.quantizedDimension = 0  # Old converters wrote 3 for a bias.
        if tensor.buffer and data is not None and len(data) > 0:
            stored[index] = stored_values(tensor, data)
    pairs = {}
    for index, values in stored.items():
        tensor = graph.tensors[index]
        details = tensor.quantization and tensor.quantization.details
        scales = stored[details.scales] if details else None
        pairs[index] = values, real_values(tensor, values, scales)
    return pairs


def expect_same(got: np.ndarray, wanted: np.ndarray, where: object) -> None:
    if wanted.dtype == object:
        wanted = wanted.astype(bytes)
    np.testing.assert_array_equal(got, wanted, err_msg=str(where), strict=wanted.dtype.kind != "S")


def check_one_tensor(call: list[object], index: int, wanted: np.ndarray, folder: Path) -> None:
    cli("export", *call, "--tensor", index, "--output", folder / "t.npy")
    expect_same(np.load(folder / "t.npy"), wanted, (call, index))
    if wanted.dtype.kind not in "fiu" or not np.isfinite(wanted).all():
        return
    cli("export", *call, "--tensor", index, "--output", folder / "t.csv")
    for text in (folder / "t.csv").read_text().replace(",", "\n"), cli("values", *call, index):
        printed = np.array(text.split(), "f8").astype(wanted.dtype)
        expect_same(printed, wanted.ravel(), (call, index))
    stats, wide = json.loads(cli("stats", *call, index, "--json")), wanted.astype("f8")
    np.testing.assert_allclose([stats[key] for key in ("min", "max", "mean", "deviation", "zeros")],
                               [wide.min(), wide.max(), wide.mean(), wide.std(), (wide == 0).sum()],
                               rtol=1e-9, atol=1e-12)
    assert sum(stats["histogram"]["counts"]) == wanted.size
    if channels := stats["channels"]:
        rows = np.moveaxis(wide, channels["axis"], 0).reshape(len(channels["min"]), -1)
        np.testing.assert_array_equal(channels["min"], rows.min(1))
        np.testing.assert_array_equal(channels["max"], rows.max(1))


def check_subgraph(call: list[object], graph: Any, wanted: dict[int, np.ndarray],
                   folder: Path) -> None:
    for name in "all.npz", "all.h5":
        cli("export", *call, "--output", folder / name)
    with np.load(folder / "all.npz") as npz, h5py.File(folder / "all.h5") as h5:
        keys = {int(key.split("_")[0]): key for key in npz}
        assert set(keys) == set(wanted) == {int(key) for key in h5 if "weights" in h5[key]}, call
        for index, values in wanted.items():
            expect_same(npz[keys[index]], values, (call, index))
            expect_same(np.asarray(h5[f"{index}/weights"]), values, (call, index))
        for index, tensor in enumerate(graph.tensors or []):
            attributes, quantization = h5[str(index)].attrs, tensor.quantization
            assert attributes["name"] == (tensor.name or b"").decode()
            assert list(attributes["shape"]) == list([] if tensor.shape is None else tensor.shape)
            if quantization and quantization.scale is not None and len(quantization.scale) > 0:
                np.testing.assert_array_equal(attributes["scales"], quantization.scale)
                np.testing.assert_array_equal(attributes["zero_points"], quantization.zeroPoint)
    by_size = sorted(wanted, key=lambda index: wanted[index].size)
    for index in {wanted[index].dtype: index for index in by_size}.values():
        check_one_tensor(call, index, wanted[index], folder)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    total = 0
    for path in sys.argv[2:]:
        content = Path(path).read_bytes()
        model = fb.ModelT.InitFromPackedBuf(content, 0)
        for number, graph in enumerate(model.subgraphs):
            pairs = constants(model, content, graph)
            total += len(pairs)
            for side, flag in enumerate(("--raw", "--raw=false")):
                wanted = {index: pair[side] for index, pair in pairs.items()}
                with tempfile.TemporaryDirectory() as folder:
                    call: list[object] = [path, "--subgraph", number, flag]
                    check_subgraph(call, graph, wanted, Path(folder))
    print(f"{total} constants of {len(sys.argv) - 2} models agree")


if __name__ == "__main__":
    main()
