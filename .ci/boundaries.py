"""boundaries.py BUILD: fails on an include that CMake's links do not allow.

Every file can be reached from the root of the tree, so the compiler would let it pass.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
PRODUCT = ("app", "core", "ui")
OS_FOLDER = ROOT / "core/base/os"
INCLUDE = re.compile(r'\s*#\s*(?:include|define HWY_TARGET_INCLUDE)\s*([<"])([^">]+)')
SYSTEM_HEADER = re.compile(
    r"(sys|linux|mach|mach-o)/.*|csignal"
    r"|(dirent|dlfcn|fcntl|io|malloc|poll|pthread|sched|signal|spawn|termios|unistd|windows)\.h"
)


@dataclass
class Target:
    name: str
    sources: list[Path]
    links: list[str]
    passes_on: list[str]


def read_targets(build: Path) -> dict[str, Target]:
    targets = {}
    for row in (build / "targets.tsv").read_text().splitlines():
        name, folder, sources, links, passes_on = row.split("\t")
        paths = [Path(folder, source).resolve() for source in sources.split(";") if source]
        targets[name] = Target(name, paths, links.split(";"), passes_on.split(";"))
    return targets


def visible_from(target: Target, targets: dict[str, Target]) -> set[str]:
    """A private link is passed on as $<LINK_ONLY:name>, which names no target."""
    visible, waiting = {target.name}, list(target.links)
    while waiting:
        name = waiting.pop()
        if name in targets and name not in visible:
            visible.add(name)
            waiting += targets[name].passes_on
    return visible


def faults(targets: dict[str, Target]) -> Iterator[str]:
    # A header that is not listed goes with the source of the same name.
    owners = {path.with_suffix(""): each for each in targets.values() for path in each.sources}
    files = [path for top in PRODUCT for path in (ROOT / top).rglob("*")]
    for path in sorted(path for path in files if path.suffix in (".cpp", ".h")):
        owner = owners.get(path.with_suffix(""))
        if owner is None:
            yield f"{path.relative_to(ROOT)}: belongs to no target of this build"
            continue
        visible = visible_from(owner, targets)
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            bracket, header = match.groups()
            place = f"{path.relative_to(ROOT)}:{number}: {header}"
            used = owners.get((ROOT / header).with_suffix(""))
            if used is not None:
                if used.name not in visible:
                    yield f"{place} is in {used.name}, which {owner.name} does not link"
            elif SYSTEM_HEADER.fullmatch(header):
                if path.parent != OS_FOLDER:
                    yield f"{place} is a system header; go through core/base/os/os.h"
            elif (ROOT / header).is_file() or (bracket == '"' and (path.parent / header).is_file()):
                yield f"{place} is not a header of the product, named from the root of the tree"


def main() -> int:
    found = list(faults(read_targets(Path(sys.argv[1]))))
    print("\n".join(found) or "No include crosses a boundary.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
