# shellcheck shell=bash
# heddle cc as the nvcc of other people's builds.

toolkit_on_path() {
    PATH=$(heddle run -- printenv CUDA_HOME)/bin:$PATH
    unset CUDACXX CUDA_PATH CUDAToolkit_ROOT
}

test_cmake_links_device_code_across_libraries() {
    toolkit_on_path
    cmake -S "$SAMPLES/cmake" -B .
    cmake --build .
    prints 'a, b 42 1' heddle run -- ./from_static
    prints 'shared 42 1' heddle run -- ./from_shared
}

test_cmake_programs_start_by_themselves() {
    toolkit_on_path
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(runtimes LANGUAGES CUDA CXX)
find_package(CUDAToolkit REQUIRED)
add_executable(by_target "$SAMPLES/value.cu")
target_link_libraries(by_target CUDA::cudart)
add_executable(by_name "$SAMPLES/value.cu")
target_link_libraries(by_name cudart)
END
    cmake -S . -B out
    cmake --build out
    prints 1 env -u LD_LIBRARY_PATH out/by_target
    prints 1 env -u LD_LIBRARY_PATH out/by_name
}

test_cmake_finds_the_toolkit_for_plain_c() {
    toolkit_on_path
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(plain LANGUAGES C)
find_package(CUDAToolkit 11 REQUIRED)
add_executable(count count.c)
target_link_libraries(count CUDA::cudart_static)
END
    cat >count.c <<'END'
#include <cuda_runtime.h>
#include <stdio.h>
int main(void) { int count = 0; cudaGetDeviceCount(&count); printf("%d\n", count); }
END
    cmake -S . -B out
    cmake --build out
    prints 3 env HEDDLE_DEVICES=3 out/count
}

# Makefiles set CC to nvcc and export it, and some hand it to -ccbin.
test_nvcc_never_calls_itself() {
    toolkit_on_path
    mkdir traps
    printf '#!/bin/sh\ntouch "%s/called"\n' "$PWD" >traps/nvcc
    chmod +x traps/nvcc
    local nvcc
    nvcc=$(command -v nvcc)
    prints 1 env CC=nvcc CXX=nvcc NVCC_CCBIN=nvcc PATH="$PWD/traps:$PATH" \
        "$nvcc" -ccbin nvcc -rdc=true "$SAMPLES/value.cu" -run
    [ ! -e called ]
    refuses 1 'is not a clang' env HEDDLE_CLANG=nvcc nvcc "$SAMPLES/value.cu"
}

# Those that public build files use, beyond the ones that other tests give a meaning.
test_flags_of_public_builds_are_accepted() {
    local flag words
    while read -r flag; do
        read -ra words <<<"$flag"
        heddle cc -dryrun "${words[@]}" "$SAMPLES/value.cu" 2>messages || { cat messages && false; }
    done <<'END'
-G -g -O0 -m 64 -m64 -lineinfo -use_fast_math --use_fast_math -maxrregcount 32 -t 4 --threads 0
-extended-lambda --expt-extended-lambda --expt-relaxed-constexpr -restrict -res-usage -src-in-ptx
-default-stream per-thread --default-stream=legacy -diag-suppress 177,550 -Werror cross-execution-space-call
-Xptxas --optimize-float-atomics -Xptxas=-v,-O3 -Xlinker -znow -Xcudafe --diag_suppress=177
-allow-unsupported-compiler -compress-mode=size -dlto -qpp-config 5.4.0 -nodlink -link -odir .
-arch=compute_10 -code=sm_10 -gencode arch=compute_13,code=sm_13 -gencode=arch=compute_121,code=sm_121
-arch=all-major -rdc=false -cudart=static -std=c++11 -std c++20 -keep -x=cu
-lcublas -lcurand -lcufft_static -lculibos -lgomp -lpthread -lcudadevrt
-forward-unknown-to-host-compiler -fPIC -Wall -pthread -march=native
END
}

test_options_files() {
    printf '\357\273\277-DVALUE=6\r\n"%s"\r\n' "$SAMPLES/value.cu" >'my flags.rsp'
    prints 6 heddle cc --options-file 'my flags.rsp' -run
    prints 6 heddle cc '@my flags.rsp' -run
}

test_flags_that_only_gcc_has() {
    cat >a.cu <<'END'
__global__ void k() { printf("ran\n"); } int main() { k << <1, 1>> >(); cudaDeviceSynchronize(); }
END
    heddle cc -c a.cu -Xcompiler -fext-numeric-literals,-mno-push-args,-fno-rtti \
        -Xcompiler -flto=auto,-fdiagnostics-color=always 2>notes
    cat notes
    [ "$(wc -l <notes) $(grep -c 'note: -[fm].* is left out' notes)" = '2 2' ]
    heddle cc a.o
    prints ran ./a.out
}

test_debug_of_a_built_program() {
    printf '__device__ int table[2] = {4, 5};\n__device__ int sum(int x)\n{\n    return x + table[1];\n}\n' >'a part.cu'
    cat >main.cu <<'END'
extern __device__ int sum(int x);
__global__ void copy(int *out) { *out = sum(threadIdx.x); }
int main() { int *out; cudaMallocManaged(&out, 4); copy<<<1, 4>>>(out); cudaDeviceSynchronize(); }
END
    heddle cc --for-debug -rdc=true main.cu 'a part.cu' -o program
    ./program
    printf 'break sum if x == 2\r\nrun\r\nbacktrace\r\nup\r\nprint table\r\n' >commands
    heddle debug --nx --batch -x commands -- ./program >output
    grep -F '#0  sum (x=2) at a part.cu:4' output
    grep '^#1 .* in copy (out=.*) at main.cu:2' output
    grep -F '= {4, 5}' output
    refuses 2 'nothing to debug' heddle debug --batch
    refuses 2 'ex needs a value' heddle debug main.cu -ex
    refuses 2 'cannot run ./absent' heddle debug -- ./absent
    refuses 2 'needs gdb' env PATH=/nonexistent "$(command -v heddle)" debug main.cu
}
