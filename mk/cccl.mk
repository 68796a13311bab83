# Thrust's and CUB's algorithms. They take minutes to compile, so `make test` has only a few.
.PHONY: test-cccl bench-thrust
test-cccl: all
	$(HEDDLE) run --device cpu --engine simd tests/cccl/thrust.cu
	$(HEDDLE) run --device cpu --engine simd tests/cccl/cub.cu

bench-thrust: all
	$(HEDDLE) run --device cpu -O2 -Xcompiler -fopenmp,-march=native bench/thrust.cu -- $(BENCH_FLAGS)
