"""numba-cuda, as installed by pip. `make test-python-packages` runs this."""

import unittest

import numpy
from harness import run_python
from numba import cuda

FAULTY = """
from numba import cuda
@cuda.jit(lineinfo=True)
def fill(values):
    values[cuda.grid(1) * 32] = 1
fill[1, 32](cuda.device_array({}, 'float32'))
cuda.synchronize()
"""


class Numba(unittest.TestCase):
    def test_a_grid_barrier_and_a_function_in_cuda_c(self):
        source = cuda.CUSource(
            'extern "C" __device__ int cube(int *result, int x) { *result = x * x * x; return 0; }'
        )
        cube = cuda.declare_device("cube", "int32(int32)", link=source)

        @cuda.jit
        def reverse(values, result):
            i = cuda.grid(1)
            values[i] = cube(i)
            cuda.cg.this_grid().sync()
            result[i] = values[values.size - 1 - i]

        values, result = cuda.device_array(256, "int32"), cuda.device_array(256, "int32")
        reverse[4, 64](values, result)
        numpy.testing.assert_array_equal(result.copy_to_host(), numpy.arange(256)[::-1] ** 3)

    def test_check_names_the_kernel_and_its_line(self):
        status, output = run_python("check", "-c", FAULTY.format(31 * 32))
        self.assertEqual(status, 1, output)
        self.assertRegex(output, r"Written in __main__::fill at \S*<string>:5,")
        self.assertIn("launched from <module> at <string>:6", output)
        self.assertIn("heddle: 1 finding;", output)

    def test_profile_names_the_line(self):
        _, output = run_python("profile", "-c", FAULTY.format(32 * 32))
        self.assertRegex(output, r"<string>:5 +1 +32 +4")


if __name__ == "__main__":
    unittest.main()
