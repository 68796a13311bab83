"""NVRTC: what its sources may hold, its options, its log and its errors."""

import ctypes
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import TOOLKIT, Program, launch, nvrtc, result_name


def kernel(*values):
    stores = "".join(f"out[{i}] = {value};" for i, value in enumerate(values))
    return f'\nextern "C" __global__ void k(int *out) {{ {stores} }}'


class Sources(unittest.TestCase):
    def test_a_source_may_define_what_the_hosts_headers_would(self):
        source = """
            typedef long long int64_t;
            constexpr int INT_MAX = 5, NAN = 6;
            namespace std {
            template <bool, class> struct enable_if { enum { value = 7 }; };
            template <class> struct remove_reference {};
            __device__ int abs(int) { return 8; }
            }
            #if defined __NVCC__ || defined __GNUC__ || !defined __CUDACC_RTC__
            #error
            #endif"""
        source += kernel("INT_MAX + NAN", "std::enable_if<true, int64_t>::value", "std::abs(1)")
        self.assertEqual(launch(Program(source).ptx(), 3), [11, 7, 8])

    def test_what_needs_no_include(self):
        source = """
            __device__ int sum(std::initializer_list<int> list)
            {
                int total = 0;
                for (int value : list)
                    total += std::forward<int>(std::move(value));
                assert(total != 0);
                return total;
            }
            __device__ int on_heap(size_t value)
            {
                int *made = new int[2];
                int kept = *new (made + 1) int(value);
                delete[] made;
                return kept;
            }"""
        source += kernel(
            "sum({1, 2, 3})",
            "on_heap(9)",
            "isnan(sqrtf(-1)) + isinf(1 / 0.0) + signbit(-0.f) + isfinite(3)",
            "pow(2, 5) + pow(2.f, 3) + sqrt(16) + fmax(1, 2.f) + 2 * abs(-1.5f)",
        )
        self.assertEqual(launch(Program(source).ptx(), 4), [6, 9, 4, 49])

    def test_the_toolkits_headers(self):
        names = "cooperative_groups/reduce cuComplex cuda_awbarrier cuda_fp8 cuda_pipeline mma"
        names += " curand_kernel"
        source = "".join(f"#include <{name}.h>\n" for name in names.split())
        source += "namespace cg = cooperative_groups;" + kernel(
            "cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), 2, cg::plus<int>())",
            "__half2short_rn(__float2half(-40000.f))",
        )
        ptx = Program(source, "-arch=compute_80", "-default-device").ptx()
        self.assertEqual(launch(ptx, 2, threads=32), [64, -32768])

    @unittest.skipUnless((TOOLKIT / "cccl").is_dir(), "CCCL is not installed")
    def test_libcudacxx(self):
        source = "#include <cuda/barrier>" + kernel("cuda::std::numeric_limits<short>::max()")
        self.assertEqual(launch(Program(source).ptx(), 1), [32767])

    def test_a_packages_libcudacxx_raises_no_warning(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cuda").mkdir()
            Path(folder, "cuda/own").write_text("#define __FLT_MIN__ 1e-38f\n")
            program = Program("#include <cuda/own>", f"-I{folder}")
        self.assertEqual((program.result, program.log), ("SUCCESS", ""))

    def test_functions_are_the_devices_on_request(self):
        source = "int twice(int x) { return 2 * x; } cudaError_t cudaDeviceSynchronize();" + kernel(
            "twice(4)"
        )
        self.assertEqual(Program(source).result, "COMPILATION")
        self.assertEqual(launch(Program(source, "-default-device").ptx(), 1), [8])

    def test_headers_by_any_name(self):
        names = ["a/b.h", "../../up.h", "/no such/folder.h", "limits"]
        headers = {name: f"#define V{i} {i + 1}" for i, name in enumerate([*names, "first.h"])}
        source = "\ufeff" + "".join(f"#include <{name}>\r\n" for name in names)
        source += kernel("V0", "V1", "V2", "V3", "V4")
        program = Program(source, "--pre-include=first.h", headers=headers)
        self.assertEqual(launch(program.ptx(), 5), [1, 2, 3, 4, 5])

    def test_a_header_is_found_only_by_its_exact_name(self):
        headers = {"a/b.h": '#include "../c.h"', "c.h": ""}
        log = Program('#include "a/b.h"', headers=headers).log
        self.assertIn('\na/b.h(1): catastrophic error: cannot open source file "../c.h"', log)
        self.assertIn("differ only in case", Program("", headers={"a.h": "", "A.h": ""}).log)

    def test_headers_on_disk(self):
        with tempfile.TemporaryDirectory(suffix=" a,b") as folder:
            for name in ("beside.h", "other/found.h", "other/given.h"):
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text(f"#define {Path(name).stem} 1")
            source = '#include "beside.h"\n#include <found.h>\n#include <given.h>'
            source += kernel("beside", "found", "given")
            settings = {"name": f"{folder}/k.cu", "headers": {"given.h": "#define given 2"}}
            program = Program(source, f"-I {folder}/other", **settings)
            self.assertEqual(launch(program.ptx(), 3), [1, 1, 2])
            self.assertIn(f'"{folder}/k.cu"'.encode(), program.ptx().replace(b'" "', b"/"))
            self.assertIn("beside.h", Program(source, "--no-source-include", **settings).log)

    def test_precompiled_headers_of_a_package_follow_its_macros_and_changes(self):
        with tempfile.TemporaryDirectory(suffix="-packages") as folder:
            header = Path(folder, "include/package.h")
            header.parent.mkdir()
            source = "#include <package.h>\n" + kernel("value()", "__LINE__")
            for body, number, expected in [("N", 1, 1), ("N", 2, 2), ("N + 10", 2, 12)]:
                header.write_text(f"int value() {{ return {body}; }}")
                program = Program(source, f"-I{header.parent}", f"-DN={number}", "-default-device")
                self.assertEqual(launch(program.ptx(), 2), [expected, 3])


class Names(unittest.TestCase):
    SOURCE = """
        namespace n { __constant__ int table[2]; template <class T> __device__ T value; }
        template <int N> static __global__ void fill(int *out) { *out = N; }"""

    def test_kernels_and_variables(self):
        expressions = ["fill<7>", "&fill<3 + 5>", "&n::table", "&n::value<float>"]
        program = Program(self.SOURCE, expressions=expressions)
        names = [program.lowered(expression) for expression in expressions]
        self.assertEqual([launch(program.ptx(), 1, name) for name in names[:2]], [[7], [8]])
        self.assertEqual(names[2:], ["_ZN1n5tableE", "_ZN1n5valueIfEE"])
        self.assertNotIn(b"__heddle_name", program.ptx())
        self.assertEqual(program.lowered("fill<9>"), "NAME_EXPRESSION_NOT_VALID")
        late = nvrtc.nvrtcAddNameExpression(program.handle, b"fill<9>")
        self.assertEqual(result_name(late), "NO_NAME_EXPRESSIONS_AFTER_COMPILATION")

    def test_an_expression_that_names_no_symbol(self):
        self.assertIn("parsing name expression", Program(self.SOURCE, expressions=["fill<>"]).log)
        program = Program(self.SOURCE, expressions=["&n::table[1]"])
        self.assertEqual(program.result, "COMPILATION")
        self.assertIn('"&n::table[1]" is neither', program.log)
        self.assertEqual(program.lowered("&n::table[1]"), "NO_LOWERED_NAMES_BEFORE_COMPILATION")


class Interface(unittest.TestCase):
    def test_a_cubin_is_made_only_for_a_real_architecture(self):
        real = Program(kernel("__CUDA_ARCH__", "N"), "-arch", "sm_80", "--define-macro=N=3")
        self.assertEqual(launch(real.output("CUBIN"), 2), [800, 3])
        self.assertEqual(Program("", "-arch=compute_80").output("CUBIN"), b"")

    def test_the_log_has_nvrtcs_form(self):
        program = Program('#include "a.h"', name=None, headers={"a.h": "\n#include <stdint.h>"})
        self.assertEqual(program.result, "COMPILATION")
        self.assertIn("from default_program:1:", program.log)
        self.assertIn(
            '\na.h(2): catastrophic error: cannot open source file "stdint.h"', program.log
        )
        warned = Program("\n#warning careful")
        self.assertEqual(warned.result, "SUCCESS")
        self.assertRegex(warned.log, r"^test\.cu\(2\): warning: careful")

    def test_bad_options(self):
        for option, words in [
            ("--bad", "--bad"),
            ("-dlto", "not supported"),
            ("-std=c++9", "c++9"),
        ]:
            program = Program("", option)
            self.assertEqual(program.result, "INVALID_OPTION")
            self.assertIn(words, program.log)

    def test_bad_arguments(self):
        handle = ctypes.c_void_p()
        results = [
            nvrtc.nvrtcCreateProgram(ctypes.byref(handle), None, None, 0, None, None),
            nvrtc.nvrtcCreateProgram(ctypes.byref(handle), b"", None, 1, None, None),
            nvrtc.nvrtcCompileProgram(None, 0, None),
            nvrtc.nvrtcDestroyProgram(ctypes.byref(handle)),
        ]
        expected = ["INVALID_INPUT"] * 2 + ["INVALID_PROGRAM"] * 2
        self.assertEqual(list(map(result_name, results)), expected)

    def test_each_release_has_its_library(self):
        for release in (12, 13):
            path = TOOLKIT / f"driver/libnvrtc.so.{release}"
            major = ctypes.c_int()
            ctypes.CDLL(path).nvrtcVersion(ctypes.byref(major), ctypes.byref(ctypes.c_int()))
            self.assertEqual(major.value, release)
            symbols = subprocess.check_output(["nm", "-D", path], text=True)
            self.assertIn(f"nvrtcCompileProgram@@{path.name}", symbols)
