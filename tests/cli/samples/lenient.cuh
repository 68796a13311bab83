// clang-format off
template <class T> __global__ void shape(int *out) { out[2] = gridDim.y * blockDim.x * blockDim.z; }
__global__ void mark(int *out) { out[3] = blockDim.y; }
#define LAUNCH(out) mark << \
    <1, {1, 5} >> >(out)
