"""Fails on a link, an anchor or a path in the manual that leads nowhere, on a page or a picture
that nothing links to, and on a source file that names a page which is not there."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")
PATH_IN_CODE = re.compile(r"`((?:\.ci|\.github|app|core|packaging|resources|tests|ui)/[\w./-]+)")
PAGE_IN_SOURCE = re.compile(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?")
SOURCE_SUFFIXES = ("", ".cmake", ".cpp", ".fbs", ".h", ".in", ".nsi", ".py", ".sh", ".txt", ".yml")


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors_of(page: Path) -> list[str]:
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def references(file: Path) -> Iterator[tuple[Path, str]]:
    """Each path that the file names, with its anchor."""
    if file.suffix == ".md":
        for link in LINK.findall(prose_of(file)):
            path, _, anchor = link.partition("#")
            yield (file.parent / path).resolve() if path else file, anchor
        for path in PATH_IN_CODE.findall(prose_of(file)):
            yield ROOT / path, ""
    elif file.suffix in SOURCE_SUFFIXES:
        for link in PAGE_IN_SOURCE.findall(file.read_text(errors="replace")):
            path, _, anchor = link.partition("#")
            yield ROOT / path, anchor


def faults(files: list[Path]) -> Iterator[str]:
    unlinked = {file for file in files if file.is_relative_to(ROOT / "docs")}
    for file in files:
        for target, anchor in references(file):
            place = f"{file.relative_to(ROOT)}: {target}"
            if file.suffix == ".md" and target != file:
                unlinked.discard(target)
            if not target.exists():
                yield f"{place} does not exist"
            elif anchor and (count := anchors_of(target).count(anchor)) != 1:
                yield f"{place} has {count} headings for #{anchor}"
    for file in sorted(unlinked):
        yield f"{file.relative_to(ROOT)}: no page links to it"


def main() -> int:
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    found = list(faults([ROOT / name for name in names if (ROOT / name).is_file()]))
    print("\n".join(found) or "Every link leads somewhere.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
