# shellcheck shell=bash
# The examples, and what --remarks says.

# From about 320 x 320 up the trace does not depend on the size. It is published in J. Castagna,
# "Accelerated computing with CUDA C/C++" (Hartree Centre); the field's values were computed.
test_jacobi_prints_the_published_trace() {
    heddle run --engine simd --threads 1 "$PROJECT/examples/jacobi.cu" -- 330 >output
    diff - <(sed '1d; /^total: /d; s/; sum .*//' output) <<'END'
    0, 0.250000
  100, 0.002397
  200, 0.001204
  300, 0.000804
  400, 0.000603
  500, 0.000483
  600, 0.000403
  700, 0.000345
  800, 0.000302
  900, 0.000269
error after 1000 sweeps: 2.4192628627e-04
middle column, rows 1, 10 and 50: 0.964339798898 0.654812300813 0.0253595257847
corners of row 1: 0.499364333489 0.499364333489
END
}

test_remarks_name_the_kernel_and_the_line() {
    cat >indirect.cu <<'END'
__global__ void indirect(int *data)
{
    data[threadIdx.x] = data[data[threadIdx.x] + 64];
}
int main()
{
    int *data;
    cudaMalloc(&data, 512);
    cudaMemset(data, 0, 512);
    indirect<<<1, 64>>>(data);
    return cudaDeviceSynchronize();
}
END
    for _ in compiled cached; do
        heddle run --engine auto --remarks indirect.cu 2>messages
        grep -q 'kernel indirect(int\*), blocks of 64 x 1 x 1: vector code, [0-9]* lanes' messages
        grep -q 'indirect.cu:3: gather' messages
    done
    HEDDLE_TARGET=none heddle run --engine auto indirect.cu 2>messages
    grep -q "kernel indirect(int\*) is interpreted.*HEDDLE_TARGET is 'none'" messages
}
