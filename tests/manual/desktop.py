"""Drives the window on a virtual display, with Xvfb, Openbox and xdotool."""

import contextlib
import subprocess
import time
from pathlib import Path
from typing import Iterator

WIDTH, HEIGHT = 1280, 800
STATUS_BAR = 28  # Cut off, since it has the model's full path.


@contextlib.contextmanager
def serving(command: list[str], environment: dict[str, str]) -> Iterator[None]:
    """Runs a program that prints a line once it is ready."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            if not (server.stdout and server.stdout.readline()):
                raise SystemExit(f"{command[0]} could not start on {environment['DISPLAY']}.")
            yield
        finally:
            server.terminate()


@contextlib.contextmanager
def virtual_display(environment: dict[str, str]) -> Iterator[None]:
    """Serves the environment's DISPLAY. Without a window manager, no window gets the keys."""
    xvfb = ["Xvfb", environment["DISPLAY"], "-screen", "0", "1400x900x24", "-displayfd", "1"]
    with serving(xvfb, environment), serving(["openbox", "--startup", "echo"], environment):
        yield


class Window:
    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.id = self.xdotool("search", "--sync", "--onlyvisible", "--name", "LiteLens").split()[0]
        self.xdotool("mousemove", "0", "0", "windowactivate", "--sync", self.id)
        self.settle()

    def xdotool(self, *arguments: str) -> str:
        command = ["xdotool", *arguments]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60)

    def pixels(self) -> bytes:
        """With any dialog that lies over the window."""
        command = ["import", "-silent", "-screen", "-window", self.id, "-depth", "8", "ppm:-"]
        return subprocess.check_output(command, env=self.environment, timeout=60)

    def settle(self) -> None:
        """Waits until the window has stopped changing, or for a while if a caret blinks in it."""
        before = b""
        for _ in range(8):
            time.sleep(0.5)
            before, earlier = self.pixels(), before
            if before == earlier:
                return

    def do(self, step: str) -> None:
        """A step is "key KEY...", "type TEXT", "click X Y" or "await TITLE"."""
        verb, rest = step.split(" ", 1)
        if verb == "click":
            self.xdotool("mousemove", "--window", self.id, *rest.split(), "click", "1")
            self.xdotool("mousemove", "0", "0")
        elif verb == "type":
            self.xdotool("type", rest)
        elif verb == "await":
            self.xdotool("search", "--sync", "--name", rest)
        else:
            self.xdotool("key", "--delay", "150", *rest.split())
        self.settle()

    def save(self, file: Path) -> None:
        crop = ["-crop", f"{WIDTH}x{HEIGHT - STATUS_BAR}+0+0", "+repage"]
        shrink = ["+dither", "-colors", "255", "-strip", "-quality", "90"]
        command = ["convert", "ppm:-", *crop, *shrink, f"png8:{file}"]
        subprocess.run(command, input=self.pixels(), check=True)


@contextlib.contextmanager
def window_on(file: str, folder: Path, environment: dict[str, str]) -> Iterator[Window]:
    command = ["litelens", file, "--no-restore", "--theme", "light", "--size", f"{WIDTH}x{HEIGHT}"]
    with subprocess.Popen(command, cwd=folder, env=environment) as program:
        try:
            yield Window(environment)
        finally:
            program.kill()
