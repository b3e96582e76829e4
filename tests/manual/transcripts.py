"""Runs the commands of a page's `console` blocks, and writes what they print below them."""

import re
import subprocess
from pathlib import Path

BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
SPEED = re.compile(r" in [\d.]+ m?s \(.*\)$", re.MULTILINE)


def output_of(command: str, folder: Path, environment: dict[str, str]) -> str:
    """As a terminal shows it, less the time taken."""
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    # 1 is a check that found something.
    if result.returncode not in (0, 1) or str(folder) in result.stdout:
        raise SystemExit(f"{command}\nexited with {result.returncode}:\n{result.stdout}")
    return SPEED.sub(" in …", result.stdout)


def refresh_transcripts(page: Path, folder: Path, environment: dict[str, str]) -> None:
    def transcript(block: re.Match[str]) -> str:
        commands = COMMAND.findall(block.group())
        return "".join(f"$ {line}\n{output_of(line, folder, environment)}" for line in commands)

    page.write_text(BLOCK.sub(transcript, page.read_text("utf-8")), "utf-8")
