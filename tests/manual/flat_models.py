"""Turns a model into the JSON of its schema and back, with flatc."""

import json
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterable

SCHEMA = Path(__file__).resolve().parents[2] / "schema/tflite.fbs"


def read_model(file: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        command = ["flatc", "--json", "--strict-json", "-o", folder, str(SCHEMA), "--", str(file)]
        subprocess.run(command, check=True)
        return json.loads(Path(folder, f"{file.stem}.json").read_text())


def write_model(model: Any, file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"{file.stem}.json")
        source.write_text(json.dumps(model))
        subprocess.run(["flatc", "--binary", "-o", file.parent, SCHEMA, source], check=True)


def floats_of(data: list[int]) -> list[float]:
    return [value for value, in struct.iter_unpack("<f", bytes(data))]


def data_of(values: Iterable[float]) -> list[int]:
    return list(b"".join(struct.pack("<f", value) for value in values))
