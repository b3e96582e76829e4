#!/usr/bin/env python3
"""Writes the command output in docs/jobs and the pictures in docs/images anew."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from desktop import virtual_display, window_on
from refused_model import write_refused_model
from scenes import SCENES
from transcripts import output_of, refresh_transcripts
from uneven_model import write_uneven_model

ROOT = Path(__file__).resolve().parents[2]


def lay_out_examples(folder: Path) -> None:
    shutil.copytree(ROOT / "resources/sample", folder)
    write_refused_model(folder / "features.tflite")
    write_uneven_model(folder / "shapes_f32.tflite", folder / "uneven.tflite")


def take_picture(name: str, folder: Path, environment: dict[str, str]) -> None:
    scene = SCENES[name]
    output_of(scene.setup, folder, environment)
    with virtual_display(environment), window_on(scene.file, folder, environment) as window:
        for step in scene.steps:
            window.do(step)
        window.save(ROOT / f"docs/images/{name}.png")


def environment_for(programs: Path, home: Path, display: str) -> dict[str, str]:
    """Without the user's settings, desktop or language."""
    path = f"{programs.resolve()}{os.pathsep}{os.environ['PATH']}"
    folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "STATE")}
    folders["XDG_RUNTIME_DIR"] = str(home)
    return {"PATH": path, "HOME": str(home), "DISPLAY": display, "LC_ALL": "C.UTF-8", **folders}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="such as build/bin")
    parser.add_argument("names", nargs="*", help=f"default: {' '.join(SCENES)}")
    parser.add_argument("--display", default=":75", help="a free one (default: %(default)s)")
    parser.add_argument("--no-pictures", action="store_true")
    parser.add_argument("--examples", type=Path, help="only write the pages' files, there")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SCENES):
        parser.error(f"no such page: {' '.join(unknown)}")
    if arguments.examples:
        lay_out_examples(arguments.examples)
        return

    for name in arguments.names or SCENES:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as home:
            folder = Path(home, "sample")
            environment = environment_for(arguments.programs, Path(home), arguments.display)
            lay_out_examples(folder)
            if (page := ROOT / f"docs/jobs/{name}.md").exists():
                refresh_transcripts(page, folder, environment)
            if not arguments.no_pictures:
                take_picture(name, folder, environment)


if __name__ == "__main__":
    main()
