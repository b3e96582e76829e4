"""Derives from the sample a float model that plain quantization breaks."""

from pathlib import Path

from flat_models import data_of, floats_of, read_model, write_model

WRITER, READER = 7, 8  # A 1×1 convolution and the depthwise one behind it.
CHANNEL = 0
GAIN = 300


def write_uneven_model(sample: Path, file: Path) -> None:
    """One channel grows in one layer and shrinks again in the next."""
    model = read_model(sample)
    graph = model["subgraphs"][0]

    def scale(node: int, port: int, part: slice, factor: float) -> None:
        tensor = graph["tensors"][graph["operators"][node]["inputs"][port]]
        buffer = model["buffers"][tensor["buffer"]]
        values = floats_of(buffer["data"])
        values[part] = [value * factor for value in values[part]]
        buffer["data"] = data_of(values)

    writer = graph["operators"][WRITER]
    channels, _, _, depth = graph["tensors"][writer["inputs"][1]]["shape"]
    writer["builtin_options"]["fused_activation_function"] = "RELU"
    scale(WRITER, 1, slice(CHANNEL * depth, (CHANNEL + 1) * depth), GAIN)
    scale(WRITER, 2, slice(CHANNEL, CHANNEL + 1), GAIN)
    scale(READER, 1, slice(CHANNEL, None, channels), 1 / GAIN)
    write_model(model, file)
