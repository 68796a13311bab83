"""A tiled matrix product in Numba. Prints the best seconds of ROUNDS, if the answer is NumPy's.

python numba_matmul.py SIZE ROUNDS
"""

import importlib
import sys
import time
from typing import Any

# Only the environment that runs this has the packages, and so their types.
numpy = importlib.import_module("numpy")
cuda = importlib.import_module("numba.cuda")
float32 = importlib.import_module("numba").float32
TILE = 16


def multiply(a: Any, b: Any, product: Any) -> None:
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        tile_a[y, x] = a[row, start + x]
        tile_b[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    product[row, column] = total


def main() -> None:
    size, rounds = map(int, sys.argv[1:])
    a, b = numpy.random.default_rng(1).random((2, size, size), dtype="float32")
    arrays = [cuda.to_device(array) for array in (a, b, numpy.zeros_like(a))]
    launch = cuda.jit(multiply)[(size // TILE, size // TILE), (TILE, TILE)]
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        launch(*arrays)
        cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    numpy.testing.assert_allclose(arrays[2].copy_to_host(), a @ b, rtol=1e-4)
    print(min(seconds))


if __name__ == "__main__":
    main()
