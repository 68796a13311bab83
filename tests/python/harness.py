"""NVRTC and the driver through ctypes. The tests run under `heddle run`."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

TOOLKIT = Path(os.environ["CUDA_HOME"])
HEDDLE = TOOLKIT.parent / "bin/heddle"
nvrtc = ctypes.CDLL("libnvrtc.so.12")
nvrtc.nvrtcGetErrorString.restype = ctypes.c_char_p
driver = ctypes.CDLL("libcuda.so.1")


def strings(texts):
    return (ctypes.c_char_p * len(texts))(*[text.encode() for text in texts])


def result_name(result):
    return nvrtc.nvrtcGetErrorString(result).decode().removeprefix("NVRTC_").removeprefix("ERROR_")


class Program:
    def __init__(self, source, *options, name="test.cu", headers=None, expressions=()):
        headers = headers or {}
        self.handle = ctypes.c_void_p()
        made = nvrtc.nvrtcCreateProgram(
            ctypes.byref(self.handle),
            source.encode(),
            name and name.encode(),
            len(headers),
            strings(list(headers.values())),
            strings(list(headers)),
        )
        assert made == 0
        for expression in expressions:
            assert nvrtc.nvrtcAddNameExpression(self.handle, expression.encode()) == 0
        self.result = result_name(
            nvrtc.nvrtcCompileProgram(self.handle, len(options), strings(options))
        )
        self.log = self.output("ProgramLog").decode().rstrip("\0")

    def __del__(self):
        nvrtc.nvrtcDestroyProgram(ctypes.byref(self.handle))

    def output(self, kind):
        size = ctypes.c_size_t()
        assert getattr(nvrtc, f"nvrtcGet{kind}Size")(self.handle, ctypes.byref(size)) == 0
        buffer = ctypes.create_string_buffer(size.value)
        assert getattr(nvrtc, f"nvrtcGet{kind}")(self.handle, buffer) == 0
        return buffer.raw

    def ptx(self):
        assert self.result == "SUCCESS", self.log
        return self.output("PTX")

    def lowered(self, expression):
        name = ctypes.c_char_p()
        result = nvrtc.nvrtcGetLoweredName(self.handle, expression.encode(), ctypes.byref(name))
        return result_name(result) if result else name.value.decode()


def call(name, *arguments):
    result = getattr(driver, name)(*arguments)
    assert result == 0, f"{name} gave {result}"


def start_device():
    context = ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)


def launch(image, count, name="k", blocks=1, threads=1):
    """Runs a kernel whose parameter points to `count` zeroed ints, and returns them."""
    module, kernel, memory = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    values = (ctypes.c_int * count)()
    size = ctypes.c_size_t(ctypes.sizeof(values))
    start_device()
    call("cuModuleLoadData", ctypes.byref(module), image)
    call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
    call("cuMemAlloc_v2", ctypes.byref(memory), size)
    call("cuMemcpyHtoD_v2", memory, values, size)
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(memory))
    call("cuLaunchCooperativeKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, None, arguments)
    call("cuMemcpyDtoH_v2", values, memory, size)
    return list(values)


def run_python(tool, *arguments, **settings):
    """Returns the status, and all that was printed."""
    done = subprocess.run(
        [HEDDLE, tool, "--", sys.executable, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        **settings,
    )
    return done.returncode, done.stdout
