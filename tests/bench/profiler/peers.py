"""What people use instead of LiteLens, on real TensorFlow Lite. Each peer returns its seconds."""
import os
import threading
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
warnings.filterwarnings("ignore", message="(?s).*tf.lite.Interpreter is deprecated")
import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402
from tensorflow.lite.python.optimize.calibrator import Calibrator  # noqa: E402


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write_samples(model: Path, count: int, folder: Path) -> list[np.ndarray]:
    """Seeded noise for a model with one float input, also as a raw file each."""
    (port,) = tf.lite.Interpreter(str(model)).get_input_details()
    stack = np.random.default_rng(0).standard_normal((count, *port["shape"]), np.float32)
    for number, sample in enumerate(stack):
        sample.tofile(folder / f"{number:05}.bin")
    return list(stack)


@dataclass
class Peers:
    model: bytes
    samples: list[np.ndarray]

    def runs(self, samples: list[np.ndarray], **options: Any) -> Iterator[Any]:
        """The interpreter, after it has run each sample."""
        interpreter = tf.lite.Interpreter(model_content=self.model, **options)
        interpreter.allocate_tensors()
        port = interpreter.get_input_details()[0]["index"]
        for sample in samples:
            interpreter.set_tensor(port, sample)
            interpreter.invoke()
            yield interpreter

    def inference(self, threads: int) -> float:
        """The floor: XNNPACK with nothing recorded. Each thread takes its share of the samples."""
        def run_all() -> None:
            workers = [threading.Thread(target=list, args=(
                self.runs(self.samples[first::threads], num_threads=1),))
                for first in range(threads)]
            for worker in workers:
                worker.start()
            for worker in workers:
                worker.join()
        return seconds_of(run_all)

    def calibrator(self) -> float:
        """TensorFlow's own, which finds ranges but no histograms."""
        return seconds_of(lambda: Calibrator(self.model).calibrate(
            lambda: ([sample] for sample in self.samples)))

    def script(self, threads: int) -> float:
        """Two passes with every tensor kept, and NumPy."""
        def activations() -> Iterator[tuple[int, np.ndarray]]:
            kernels = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
            indices: list[int] = []
            for interpreter in self.runs(self.samples, num_threads=threads,
                                         experimental_preserve_all_tensors=True,
                                         experimental_op_resolver_type=kernels):
                indices = indices or [index for op in interpreter._get_ops_details()
                                      for index in op["outputs"]]
                yield from ((index, interpreter.get_tensor(index)) for index in indices)

        def profile() -> dict[int, np.ndarray]:
            ranges: dict[int, tuple[float, float]] = {}
            for index, values in activations():
                low, high = ranges.get(index, (np.inf, -np.inf))
                ranges[index] = min(low, float(values.min())), max(high, float(values.max()))
            counts = {index: np.zeros(256, np.int64) for index in ranges}
            for index, values in activations():
                counts[index] += np.histogram(values, 256, ranges[index])[0]
            return counts
        return seconds_of(profile)
