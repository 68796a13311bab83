"""The `%%cuda` cell of IPython and Jupyter. Start with `%load_ext heddle_cuda`."""

from __future__ import annotations

import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

HEDDLE = Path(__file__).resolve().parents[2] / "bin" / "heddle"
COMMANDS = ("run", "check", "profile")


class Shell(Protocol):
    """The part of IPython's shell that is used here."""

    def register_magic_function(
        self, func: Callable[[str, str], None], magic_kind: str, magic_name: str
    ) -> None: ...


class CellError(RuntimeError):
    """The command failed or has findings, and has already said why."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [str(self)]


def show_output(command: list[str]) -> int:
    """Runs a command, and passes on what it prints as it comes: a notebook shows only sys.stdout."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                sys.stdout.write(line)
                sys.stdout.flush()
        except KeyboardInterrupt:
            process.send_signal(signal.SIGTERM)
            raise
    return process.returncode


def cuda(line: str, cell: str) -> None:
    """%%cuda [run|check|profile] [FLAGS] [-- ARGUMENTS]

    Gives the cell to that command of `heddle`, as the file cell.cu. Line numbers count the
    %%cuda line, as the notebook's do. Headers are found in the current folder.
    """
    words = shlex.split(line)
    command = words.pop(0) if words and words[0] in COMMANDS else "run"
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "cell.cu")
        source.write_text("\n" + cell, encoding="utf-8")
        status = show_output([str(HEDDLE), command, "-I.", str(source), *words])
    if status < 0:
        raise CellError(f"heddle {command} ended with {signal.Signals(-status).name}")
    if status:
        raise CellError(f"heddle {command} exited with {status}")


def load_ipython_extension(shell: Shell) -> None:
    shell.register_magic_function(cuda, magic_kind="cell", magic_name="cuda")
