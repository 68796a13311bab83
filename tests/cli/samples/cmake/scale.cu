__constant__ int factor = 6;

__device__ int scale(int x)
{
    return factor * x;
}
