__device__ int next_of(const int *values, int i)
{
    return values[i + 1];
}
