"""What each picture in docs/images shows."""

from typing import NamedTuple


class Scene(NamedTuple):
    file: str
    steps: list[str]  # For Window.do.
    setup: str = ""  # A command that writes the file.


ANALYSE = "litelens-cli save-analysis --dataset data --labels labels.txt"
PROFILE = f"{ANALYSE} shapes_f32.tflite"


def find(words: str) -> list[str]:
    return ["key ctrl+f", f"type {words}", "key Return"]


# A picture is taken in the folder in which the page of the same name has just run its commands.
SCENES = {
    "window": Scene("shapes_f32.litelens", [*find("node 4"), "key alt+3"], PROFILE),
    "inspect": Scene("shapes_int8.tflite", find("node 1")),
    "weights": Scene("shapes_int8.tflite", [*find("T23"), "key alt+3", "key alt+8"]),
    "buffer-size": Scene("shapes_f32.tflite", ["click 1050 750", "type 2304"]),
    "predict": Scene(
        "shapes_f32.litelens",
        ["key ctrl+shift+p ctrl+shift+m"],
        f"{PROFILE} --ground-truth truth.csv",
    ),
    "profile": Scene("shapes_f32.litelens", [*find("T29"), "key alt+5"], PROFILE),
    "quantize": Scene(
        "shapes_f32.tflite", ["key ctrl+shift+n", "type data", "key Return", "await f32_int8"]
    ),
    "broken-layer": Scene(
        "uneven.litelens",
        ["key ctrl+shift+k ctrl+shift+m"],
        f"{ANALYSE} uneven.tflite --compare broken.tflite",
    ),
    "gpu": Scene("features.tflite", [*find("node 1"), "key alt+6"]),
    "microcontroller": Scene("shapes_int8.tflite", ["key ctrl+shift+a"]),
    "ci": Scene("shapes_f32.litelens", ["key alt+6"]),
}
