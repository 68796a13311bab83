"""Python runs this at its start, when `heddle run` has chosen the CPU.

NVIDIA's Python packages load NVRTC and nvJitLink from their own wheels, whatever the library path
says, and both make machine code for a GPU. But a library that is already loaded comes first. So
just before those packages look, this loads Heddle's NVRTC, and an empty nvJitLink, which makes
them link PTX through the driver.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

FOLDER = os.path.dirname(os.path.abspath(__file__))


class Preloader:
    """A finder of modules that finds none, and only watches for NVIDIA's."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name not in ("cuda.pathfinder", "cuda.bindings"):
            return
        import ctypes
        import warnings

        ctypes.CDLL(os.path.join(FOLDER, "libnvJitLink.so.12"))
        ctypes.CDLL(os.path.join(FOLDER, "..", "libnvrtc.so.12"))
        # Their advice, to install a newer nvJitLink, would change nothing.
        warnings.filterwarnings("ignore", message=".*nvJitLink")


def run_hidden_module() -> None:
    """Runs the module of this name that Python would have found without Heddle."""
    folders = [os.path.abspath(folder) for folder in sys.path]
    later = [folder for folder in folders[folders.index(FOLDER) :] if folder != FOLDER]
    spec = PathFinder.find_spec(__name__, later)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


sys.meta_path.insert(0, Preloader())
run_hidden_module()
