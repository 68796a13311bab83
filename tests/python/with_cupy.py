"""CuPy, as installed by pip, against NumPy. `make test-python-packages` runs this."""

import unittest

import cupy
import numpy

CASES = {
    "creation": lambda xp, a: xp.linspace(0, 1, 50) + xp.eye(50),
    "universal functions": lambda xp, a: xp.exp(a * 1j) + xp.sqrt(a.astype("float16")),
    "reductions": lambda xp, a: a.sum() + a.max(axis=0) + a.argmin(axis=0) + a.cumsum()[:50],
    "reductions through Jitify": lambda xp, a: (a > 0.999).any(),
    "indexing": lambda xp, a: a[::-2, [3, 1]][a[::2, :2] > 0.5],
    "sorting": lambda xp, a: xp.sort(a.ravel()) + xp.argsort(a, axis=1).ravel(),
    "matrix products": lambda xp, a: (
        a @ a.T + (a.reshape(2, 20, 50) @ a[:25].reshape(50, 25)).sum()
    ),
    "transforms": lambda xp, a: xp.fft.fft2(a)[:, :26] + xp.fft.rfft(a),
}


class CuPy(unittest.TestCase):
    def test_answers_are_numpys(self):
        a = numpy.random.default_rng(1).random((40, 50))
        for name, case in CASES.items():
            with self.subTest(name):
                found = case(cupy, cupy.asarray(a)).get()
                numpy.testing.assert_allclose(found, case(numpy, a), rtol=1e-9, atol=1e-9)

    def test_random_numbers(self):
        for generator in (cupy.random.RandomState(1), cupy.random.default_rng(1)):
            sample = generator.standard_normal(40000).get()
            self.assertAlmostEqual(sample.mean(), 0, delta=0.02)
            self.assertAlmostEqual(sample.std(), 1, delta=0.02)

    def test_raw_kernels(self):
        source = (
            "template <class T> __global__ void square(T *x) { x[threadIdx.x] *= x[threadIdx.x]; }"
        )
        for option, jitify in [("-w", False), ("-w", True), ("--device-c", False)]:
            module = cupy.RawModule(
                code="#include <type_traits>\n" * jitify + source,
                options=("--std=c++11", option),
                name_expressions=["square<long>"],
                jitify=jitify,
            )
            values = cupy.asarray(numpy.arange(64))
            module.get_function("square<long>")((1,), (64,), (values,))
            numpy.testing.assert_array_equal(values.get(), numpy.arange(64) ** 2)

    def test_what_needs_cusolver_says_so(self):
        with self.assertRaisesRegex(RuntimeError, "CUSOLVER_STATUS_NOT_SUPPORTED"):
            cupy.linalg.cholesky(cupy.eye(3))


if __name__ == "__main__":
    unittest.main()
