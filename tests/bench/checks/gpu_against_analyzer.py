#!/usr/bin/env python3
"""Sorts every difference between `check --gpu` and TensorFlow 2.17.0's Analyzer into a class.

    gpu_against_analyzer.py LITELENS_CLI MODEL...

Needs TensorFlow 2.17.0, the last release whose Analyzer checks anything. Exits 1 if a difference
falls in none of the classes that docs/testing.md explains.
"""
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from tensorflow.lite.python import schema_py_generated as fb
from tensorflow.lite.python.analyzer_wrapper import _pywrap_analyzer_wrapper as analyzer

Node = tuple[int, int]
MEDIAPIPE = ("Convolution2DTransposeBias", "MaxPoolingWithArgmax2D", "MaxUnpooling2D")
DROPPED = ("MUL requires one tensor", "must be float and either", "Does not accept INT32 input")
BEYOND_THE_ANALYZER = {
    "gpu-version", "gpu-rank", "gpu-type", "gpu-comparison", "gpu-bool-cast", "gpu-dynamic-tensor",
    "gpu-scalar", "gpu-per-axis-activation", "gpu-constant-matmul", "gpu-grouped-weights",
    "gpu-fully-connected-channels", "gpu-prelu-alpha", "gpu-slice-stride", "gpu-identical-inputs",
    "gpu-unscaled-activation", "gpu-variable", "gpu-constant-table", "gpu-constant-condition",
    "gpu-constant-input", "gpu-constant-type", "gpu-constant-rank", "gpu-constant-batch",
    "gpu-runtime-bias", "gpu-lstm-batch", "gpu-slice-bounds", "gpu-slice-first-axis",
    "gpu-transpose-rank", "gpu-ignored-option", "gpu-cumsum-axis", "gpu-pad-value"}


def analyzer_warnings(path: str) -> dict[Node, tuple[str, str]]:
    """The operator's name and the warning, by subgraph and operator."""
    warnings, subgraph, op, name = {}, 0, 0, ""
    for line in analyzer.ModelAnalyzer(path, True, True).split("\n"):
        if found := re.match(r"Subgraph#(\d+)", line):
            subgraph = int(found[1])
        elif found := re.match(r"  Op#(\d+) ([^(]*)\(", line):
            op, name = int(found[1]), found[2]
        elif found := re.match(r"GPU COMPATIBILITY WARNING: (?!Subgraph#)(.*)", line):
            warnings[subgraph, op] = (name, found[1])
    return warnings


def our_rules(cli: str, path: str) -> tuple[dict[Node, str], int]:
    """The rule that each operator fails, and the number of operators."""
    report = json.loads(subprocess.run([cli, "check", path, "--gpu", "--json"], check=False,
                                       capture_output=True).stdout)
    rules = {(place["subgraph"], place["operator"]): finding["id"]
             for finding in report["findings"] for place in finding["occurrences"]
             if finding["id"].startswith("gpu-") and finding["severity"] != "note"}
    return rules, sum(graph["operators"] for graph in report["gpu"]["subgraphs"])


def false_warning_class(model: Any, node: Node, name: str, message: str) -> str:
    graph = model.subgraphs[node[0]]
    inputs = [int(index) for index in graph.operators[node[1]].inputs if index >= 0]
    if name in MEDIAPIPE and message.startswith("Unable to retrieve"):
        return "MediaPipe's operators"
    if name == "UNPACK":
        return "UNPACK"
    if any(words in message for words in DROPPED):
        return "rule dropped after 2.17"
    if any(model.buffers[graph.tensors[index].buffer].offset > 1 for index in inputs):
        return "offset buffers"
    widened = {int(op.outputs[0]) for op in graph.operators
               if op.inputs is not None and len(op.inputs) == 1
               and graph.tensors[op.inputs[0]].type == fb.TensorType.FLOAT16}
    return "float16 weights" if widened.intersection(inputs) else f"UNEXPLAINED {name}: {message}"


def main() -> int:
    nodes: Counter[str] = Counter()
    models: dict[str, set[str]] = defaultdict(set)
    for path in sys.argv[2:]:
        theirs = analyzer_warnings(path)
        ours, operators = our_rules(sys.argv[1], path)
        model = fb.ModelT.InitFromPackedBuf(Path(path).read_bytes(), 0)
        verdicts = ["both pass"] * (operators - len(theirs.keys() | ours.keys()))
        verdicts += ["both warn"] * len(theirs.keys() & ours.keys())
        verdicts += ["only the Analyzer: " + false_warning_class(model, node, *theirs[node])
                     for node in theirs.keys() - ours.keys()]
        verdicts += [f"only LiteLens: {'' if rule in BEYOND_THE_ANALYZER else 'UNEXPLAINED '}{rule}"
                     for node, rule in ours.items() if node not in theirs]
        nodes.update(verdicts)
        for verdict in verdicts:
            models[verdict].add(Path(path).stem)
    for verdict, count in sorted(nodes.items()):
        names = sorted(models[verdict])
        print(f"{count:6} operators in {len(names):3} models  {verdict}  ({', '.join(names[:4])})")
    return int(any("UNEXPLAINED" in verdict for verdict in nodes))


if __name__ == "__main__":
    sys.exit(main())
