__device__ int scale(int x);

__global__ void apply(int *value)
{
    *value = scale(*value);
}

extern "C" const char *launch(int *value)
{
    apply<<<1, 1>>>(value);
    return LABEL;
}
