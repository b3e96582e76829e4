#!/usr/bin/env python3
"""Train the sample, a small CNN that tells four shapes apart, and write it beside this script.

Writes shapes_f32.tflite, shapes_int8.tflite and data/, whose raw float32 files are pictures that
the model was not trained on. All pictures are drawn here. Needs TensorFlow 2.19.
"""
from pathlib import Path
from typing import Any, Iterator, TypeAlias

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

keras = tf.keras
Pictures: TypeAlias = NDArray[np.float32]

SIDE = 48
SHAPES = ("circle", "square", "triangle", "cross")
TRAINING, TESTING, SHIPPED = 3200, 400, 96


def draw(shape: str, random: np.random.Generator) -> Pictures:
    """One shape at a random place, size and angle, on a noisy slope, in 64 grey levels."""
    rows, columns = np.mgrid[:SIDE, :SIDE]
    radius, angle = random.uniform(9, 16), random.uniform(0, 2 * np.pi)
    row, column = random.uniform(radius, SIDE - radius, 2)
    point = ((columns - column) + 1j * (rows - row)) * np.exp(1j * angle) / radius
    x, y = np.abs(point.real), np.abs(point.imag)
    distance = {
        "circle": np.abs(point) - 0.85,
        "square": np.maximum(x, y) - 0.7,
        "triangle": np.maximum(0.866 * x + 0.5 * point.imag, -point.imag) - 0.5,
        "cross": np.maximum(np.maximum(x, y) - 0.95, np.minimum(x, y) - 0.3),
    }[shape]
    ink = np.clip(0.5 - distance * radius, 0, 1) * random.uniform(0.3, 0.6)
    slope = (random.uniform(-1, 1) * (rows - 24) + random.uniform(-1, 1) * (columns - 24)) / 240
    picture = ink + slope + random.uniform(0.2, 0.35) + random.normal(0, 0.03, (SIDE, SIDE))
    return (np.round(np.clip(picture, 0, 1) * 63) / 63).astype(np.float32)[..., None]


def make_dataset(count: int, seed: int) -> tuple[Pictures, NDArray[np.int64]]:
    random, labels = np.random.default_rng(seed), np.arange(count) % len(SHAPES)
    return np.stack([draw(SHAPES[label], random) for label in labels]), labels


def make_model() -> Any:
    layers = keras.layers

    def normalized(layer: Any, x: Any, relu: bool = True) -> Any:
        x = layers.BatchNormalization(momentum=0.9, name=f"{layer.name}_norm")(layer(x))
        return layers.ReLU(6.0, name=f"{layer.name}_relu")(x) if relu else x

    def convolution(name: str, filters: int, size: int, stride: int = 1) -> Any:
        return layers.Conv2D(filters, size, stride, "same", use_bias=False, name=name)

    image = keras.Input((SIDE, SIDE, 1), name="image")
    x = normalized(convolution("stem", 16, 3, stride=2), image)
    for block, width in enumerate((24, 32), start=1):
        x = normalized(convolution(f"down{block}", width, 3, stride=2), x)
        inner = normalized(convolution(f"block{block}_expand", 3 * width, 1), x)
        inner = normalized(layers.DepthwiseConv2D(3, padding="same", use_bias=False,
                                                  name=f"block{block}_depthwise"), inner)
        inner = normalized(convolution(f"block{block}_project", width, 1), inner, relu=False)
        x = layers.Add(name=f"block{block}_add")([x, inner])
    x = layers.GlobalAveragePooling2D(name="pool")(normalized(convolution("head", 64, 1), x))
    return keras.Model(image, layers.Dense(len(SHAPES), "softmax", name="shape")(x), name="shapes")


def convert(model: Any, calibration: Pictures | None = None) -> bytes:
    """Float, or fully int8 when calibration pictures are given."""
    image = keras.Input(batch_shape=(1, SIDE, SIDE, 1), name="image")
    converter = tf.lite.TFLiteConverter.from_keras_model(
        keras.Model(image, model.call(image), name="shapes"))
    if calibration is not None:
        pictures = calibration

        def batches() -> Iterator[list[Pictures]]:
            return ([picture[None]] for picture in pictures)

        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = batches
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def accuracy(content: bytes, pictures: Pictures, labels: NDArray[np.int64]) -> float:
    interpreter = tf.lite.Interpreter(model_content=content)
    interpreter.allocate_tensors()
    source, result = interpreter.get_input_details()[0], interpreter.get_output_details()[0]
    scale, zero_point = source["quantization"]
    right = 0
    for picture, label in zip(pictures, labels):
        stored = np.round(picture / scale) + zero_point if scale else picture
        interpreter.set_tensor(source["index"], stored.astype(source["dtype"])[None])
        interpreter.invoke()
        right += int(interpreter.get_tensor(result["index"]).argmax() == label)
    return right / len(labels)


def main() -> None:
    keras.utils.set_random_seed(0)
    training, testing = make_dataset(TRAINING, seed=1), make_dataset(TESTING, seed=2)
    model, epochs, batch = make_model(), 5, 32
    rate = keras.optimizers.schedules.CosineDecay(0.01, epochs * TRAINING // batch)
    model.compile(keras.optimizers.Adam(rate), "sparse_categorical_crossentropy")
    model.fit(*training, batch_size=batch, epochs=epochs, verbose=2)

    here = Path(__file__).parent
    for name, content in (("f32", convert(model)), ("int8", convert(model, training[0][:200]))):
        (here / f"shapes_{name}.tflite").write_bytes(content)
        print(f"shapes_{name}: {accuracy(content, *testing):.1%} of {TESTING} unseen pictures")
    (here / "data").mkdir(exist_ok=True)
    for index, (picture, label) in enumerate(zip(testing[0][:SHIPPED], testing[1])):
        picture.astype("<f4").tofile(here / "data" / f"{index:03}_{SHAPES[label]}.bin")


if __name__ == "__main__":
    main()
