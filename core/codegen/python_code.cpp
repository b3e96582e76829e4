#include <algorithm>

#include "core/base/file_name.h"
#include "core/codegen/code_text.h"
#include "core/codegen/entry_point.h"
#include "core/codegen/writers.h"

namespace litelens::codegen {
namespace {

constexpr std::string_view kPythonFile = R"(#!/usr/bin/env python3
"""Runs a TensorFlow Lite model. Written by LiteLens, as a start: change it as you like.

Needs NumPy, and either ai-edge-litert or tensorflow. As a program, it runs once on zeros.
"""
import sys
from typing import Any, NamedTuple, Optional

import numpy as np

try:
    from ai_edge_litert.interpreter import Interpreter
except ImportError:
    import tensorflow as tf

    Interpreter = tf.lite.Interpreter


class Port(NamedTuple):
    name: str
    tensor: int
    dtype: Any
    shape: tuple[int, ...]  # -1 where any size will do.
    scale: Optional[float] = None  # real = scale * (stored - zero_point)
    zero_point: int = 0
    mean: tuple[float, ...] = ()  # The model takes (value - mean) / std.
    std: tuple[float, ...] = ()


MODEL_PATH = @PATH@
INPUTS: list[Port] = [
@INPUTS@]
OUTPUTS: list[Port] = [
@OUTPUTS@]


def encode(port: Port, values: Any) -> np.ndarray:
    """Normalizes and quantizes values, where the port asks for that."""
    array = np.asarray(values)
    if array.ndim == len(port.shape) - 1 and port.shape[0] in (1, -1):
        array = array[np.newaxis]
    if array.ndim != len(port.shape) or any(
            size not in (-1, given) for size, given in zip(port.shape, array.shape)):
        raise ValueError(f"{port.name!a} needs the shape {port.shape}, not {array.shape}")
    if port.mean:
        array = (array.astype(np.float32) - np.float32(port.mean)) / np.float32(port.std)
    if port.scale is not None:
        limits = np.iinfo(port.dtype)
        steps = np.rint(array.astype(np.float64) / port.scale) + port.zero_point
        array = np.clip(steps, limits.min, limits.max)
    if port.dtype is np.bytes_ and array.dtype.kind == "U":
        array = np.char.encode(array, "utf-8")
    return np.asarray(array, dtype=port.dtype, order="C")


def decode(port: Port, stored: np.ndarray) -> np.ndarray:
    """Dequantizes a result, if it is quantized."""
    if port.scale is None:
        return stored
    return ((stored.astype(np.float64) - port.zero_point) * port.scale).astype(np.float32)


class Model:
    def __init__(self, path: str = MODEL_PATH) -> None:
        self.interpreter = Interpreter(model_path=path)
@PREPARE@

    def run(self, *inputs: Any) -> list[np.ndarray]:
        """Takes an array for each of INPUTS, and gives one for each of OUTPUTS.

        Both hold real values, not quantized ones. An input with a mean takes raw values, such as
        pixels from 0 to 255.
        """
        if len(inputs) != len(INPUTS):
            raise ValueError(f"the model takes {len(INPUTS)} inputs, not {len(inputs)}")
        arrays = [encode(port, values) for port, values in zip(INPUTS, inputs)]
@RUN@


def main() -> None:
    model = Model(*sys.argv[1:2])
    zeros = [np.zeros([abs(size) for size in port.shape], port.dtype) for port in INPUTS]
    for port, result in zip(OUTPUTS, model.run(*zeros)):
        print(ascii(port.name), result.dtype, result.shape, result.ravel()[:8])


if __name__ == "__main__":
    main()
)";

constexpr std::string_view kPythonPrepareMain = R"(        self.interpreter.allocate_tensors()
        self.shapes = [tuple(details["shape"]) for details in self.interpreter.get_input_details()])";

constexpr std::string_view kPythonRunMain = R"(        shapes = [array.shape for array in arrays]
        if shapes != self.shapes:
            for port, shape in zip(INPUTS, shapes):
                self.interpreter.resize_tensor_input(port.tensor, shape)
            self.interpreter.allocate_tensors()
            self.shapes = shapes
        for port, array in zip(INPUTS, arrays):
            self.interpreter.set_tensor(port.tensor, array)
        self.interpreter.invoke()
        return [decode(port, self.interpreter.get_tensor(port.tensor)) for port in OUTPUTS])";

constexpr std::string_view kPythonPrepareSignature =
    "        self.runner = self.interpreter.get_signature_runner(@KEY@)";

constexpr std::string_view kPythonRunSignature =
    R"(        results = self.runner(**{port.name: array for port, array in zip(INPUTS, arrays)})
        return [decode(port, results[port.name]) for port in OUTPUTS])";

std::string numpy_type_of(const CodePort& port) {
  if (port.type == Type::Bool) return "np.bool_";
  if (port.type == Type::String) return "np.bytes_";
  const bool is_plain = is_float(port.type)
                            ? type_bits(port.type) >= 16 && port.type != Type::BFloat16
                            : type_bits(port.type) >= 8;
  if (is_plain) return fmt::format("np.{}", type_name(port.type));
  throw Unsuitable(
      fmt::format("{} is {}, which NumPy cannot hold. Convert with float32 or int8 there.",
                  port.label, type_name(port.type)));
}

std::string python_tuple(const std::string& items) {
  return fmt::format("({}{})", items,
                     items.empty() || items.find(',') != std::string::npos ? "" : ",");
}

std::string python_ports(const std::vector<CodePort>& ports) {
  std::string lines;
  for (const CodePort& port : ports) {
    lines += fmt::format("    # {}\n    Port({}, {}, {}, {}", port.summary(),
                         python_literal(port.name), port.index, numpy_type_of(port),
                         python_tuple(fmt::to_string(fmt::join(port.dynamic_shape, ", "))));
    if (port.scale) {
      lines += fmt::format(",\n         scale={}, zero_point={}", static_cast<double>(*port.scale),
                           port.zero_point);
    }
    if (port.normalization) {
      lines += fmt::format(",\n         mean={}, std={}",
                           python_tuple(float_literals(port.normalization->mean, "")),
                           python_tuple(float_literals(port.normalization->deviation, "")));
    }
    lines += "),\n";
  }
  return lines;
}

}  // namespace

CodeNotes write_python(const Model& model, const CodeRequest& request, const CodeSink& sink,
                       const Progress& /*progress*/) {
  EntryPoint entry = find_entry_point(model, request.subgraph, {model, request.subgraph});
  add_loading_notes(model, entry.notes);
  const auto path = absolute_path(model.source.path.parent_path() / model_file_name(model));
  sink(fill_in(kPythonFile,
               {{"PATH", python_literal(path.string())},
                {"INPUTS", python_ports(entry.inputs)},
                {"OUTPUTS", python_ports(entry.outputs)},
                {"PREPARE", entry.signature ? fill_in(kPythonPrepareSignature,
                                                      {{"KEY", python_literal(*entry.signature)}})
                                            : std::string(kPythonPrepareMain)},
                {"RUN", std::string(entry.signature ? kPythonRunSignature : kPythonRunMain)}}));
  return std::move(entry.notes);
}

}  // namespace litelens::codegen
