#!/usr/bin/env python3
"""Compare what litelens-cli reads from frozen GraphDefs with real TensorFlow.

    compare_graphs_with_tensorflow.py LITELENS_CLI GRAPH.pb...

In the main graph and every function: each node's op, inputs, control inputs and outputs, each type
and shape that LiteLens states, and the stored values of every constant that is not huge. A constant
that a Dequantize reads must also have that operator's result as its real values. Needs TensorFlow,
so it is run by hand.
"""
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function_def_to_graph

MOST_VALUES = 1 << 26


def cli(*arguments: object) -> str:
    return subprocess.run([sys.argv[1], *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


def subgraphs_of(path: str) -> Iterator[tf.Graph]:
    graph_def = tf.compat.v1.GraphDef.FromString(Path(path).read_bytes())
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(graph_def, name="")
        yield graph
        for function in graph_def.library.function:
            yield function_def_to_graph.function_def_to_graph(function)


def our_name(tensor: tf.Tensor) -> str:
    return tensor.name.removesuffix(":0")


def check_tensor(ours: Any, theirs: tf.Tensor) -> None:
    if ours["type"] != "unknown":
        assert ours["type"] == theirs.dtype.base_dtype.name.removeprefix("q"), (ours, theirs)
    if ours["shape"] is not None:
        shape = [None if size < 0 else size for size in ours["shape_signature"]]
        assert theirs.shape.is_compatible_with(shape), (ours, theirs)


def exported(path: str, subgraph: int, index: int, *flags: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        cli("export", path, "--subgraph", subgraph, "--tensor", index, "--output",
            f"{folder}/a.npy", *flags)
        return np.load(f"{folder}/a.npy")


def check_constant(path: str, subgraph: int, index: int, op: tf.Operation) -> int:
    """Returns how many Dequantize nodes it was held to."""
    wanted = tf.make_ndarray(op.get_attr("value"))
    stored = exported(path, subgraph, index, "--raw")
    np.testing.assert_array_equal(stored, wanted.astype(stored.dtype), op.name)
    readers = [reader for reader in op.outputs[0].consumers() if reader.type == "Dequantize"]
    for reader in readers:
        real = tf.compat.v1.Session(graph=op.graph).run(reader.outputs[0])
        np.testing.assert_allclose(exported(path, subgraph, index), real,
                                   atol=1e-6 * np.abs(real).max(), err_msg=op.name)
    return len(readers)


def check_subgraph(path: str, subgraph: int, graph: tf.Graph, counts: Counter[str]) -> None:
    tensors = json.loads(cli("tensors", path, "--subgraph", subgraph, "--json"))["tensors"]
    nodes = json.loads(cli("nodes", path, "--subgraph", subgraph, "--json"))["nodes"]
    assert not any(item["faults"] for item in tensors + nodes)
    operators = [op for op in graph.get_operations() if op.type not in ("Const", "Placeholder")]
    assert Counter(node["name"] for node in nodes) == Counter(op.type for op in operators)
    for node in nodes:
        op = graph.get_operation_by_name(node["label"].split(":")[0])
        assert node["name"] == op.type
        assert sorted(node["control_inputs"]) == sorted(each.name for each in op.control_inputs)
        for index, theirs in zip(node["inputs"], op.inputs, strict=True):
            name = tensors[index]["name"]
            assert name == our_name(theirs) or name.split(":")[:-2] == [theirs.op.name], node
            check_tensor(tensors[index], theirs)
        types = [tensors[index]["type"] for index in node["outputs"]]
        if types and "unknown" not in types:
            for index, theirs in zip(node["outputs"], op.outputs, strict=True):
                check_tensor(tensors[index], theirs)
        counts["nodes"] += 1
        counts["nodes of unknown type"] += "unknown" in types
    for tensor in tensors:
        if tensor["constant"] and np.prod(tensor["shape"]) <= MOST_VALUES:
            op = graph.get_operation_by_name(tensor["name"])
            counts["dequantized"] += check_constant(path, subgraph, tensor["index"], op)
            counts["constants"] += 1


def main() -> None:
    for path in sys.argv[2:]:
        counts: Counter[str] = Counter()
        for subgraph, graph in enumerate(subgraphs_of(path)):
            check_subgraph(path, subgraph, graph, counts)
        print(f"{path}: agrees in {dict(counts)}")


if __name__ == "__main__":
    main()
