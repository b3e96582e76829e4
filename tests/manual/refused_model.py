"""Builds the small model of the page about the GPU, with a node that the delegate refuses."""

import math
from pathlib import Path
from typing import Any

from flat_models import data_of, write_model

OPERATORS = {"CONV_2D": 3, "L2_NORMALIZATION": 11}
ACTIVATIONS = {
    "image": [1, 48, 48, 3],
    "stem": [1, 24, 24, 8],
    "normalized": [1, 24, 24, 8],
    "body": [1, 12, 12, 32],
    "features": [1, 6, 6, 32],
}
CONSTANTS = {
    "stem/filter": [8, 3, 3, 3],
    "stem/bias": [8],
    "body/filter": [32, 3, 3, 8],
    "body/bias": [32],
    "features/filter": [32, 3, 3, 32],
    "features/bias": [32],
}
NAMES = [*ACTIVATIONS, *CONSTANTS]


def node(operator: str, inputs: list[str], output: str) -> dict[str, Any]:
    return {
        "opcode_index": list(OPERATORS).index(operator),
        "inputs": [NAMES.index(name) for name in inputs],
        "outputs": [NAMES.index(output)],
    }


def convolution(source: str, name: str) -> dict[str, Any]:
    return node("CONV_2D", [source, f"{name}/filter", f"{name}/bias"], name) | {
        "builtin_options_type": "Conv2DOptions",
        "builtin_options": {"stride_w": 2, "stride_h": 2, "fused_activation_function": "RELU"},
    }


def weights(shape: list[int]) -> dict[str, Any]:
    return {"data": data_of(math.sin(i * i) / 4 for i in range(math.prod(shape)))}


def write_refused_model(file: Path) -> None:
    tensors = [{"name": name, "shape": shape, "buffer": 0} for name, shape in ACTIVATIONS.items()]
    for buffer, (name, shape) in enumerate(CONSTANTS.items(), 1):
        tensors.append({"name": name, "shape": shape, "buffer": buffer})
    graph = {
        "name": "main",
        "tensors": tensors,
        "inputs": [NAMES.index("image")],
        "outputs": [NAMES.index("features")],
        "operators": [
            convolution("image", "stem"),
            node("L2_NORMALIZATION", ["stem"], "normalized"),
            convolution("normalized", "body"),
            convolution("body", "features"),
        ],
    }
    codes = [{"deprecated_builtin_code": code, "builtin_code": code} for code in OPERATORS.values()]
    buffers = [{}, *(weights(shape) for shape in CONSTANTS.values())]
    model = {"version": 3, "operator_codes": codes, "subgraphs": [graph], "buffers": buffers}
    write_model(model, file)
