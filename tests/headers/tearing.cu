/*
 * One block writes vectors of equal elements while another reads them. As on a GPU, it must never
 * see parts of two: CUB's scans pass a flag and a value in this way.
 */
#ifndef TRIPS
#define TRIPS 300000
#endif

__device__ uint2 pairs[32];
__device__ ulonglong2 wide_pairs[32];
__device__ int torn;

__global__ void race(int lanes)
{
    uint2 *pair = &pairs[threadIdx.x];
    ulonglong2 *wide_pair = &wide_pairs[threadIdx.x];
    if (threadIdx.x >= lanes)
        return;
    for (unsigned trip = 0; trip < TRIPS; trip++) {
        uint2 seen = {};
        ulonglong2 wide = {};
        if (blockIdx.x == 0) {
            asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %1};" ::"l"(pair), "r"(trip));
            asm volatile("st.volatile.v2.u64 [%0], {%1, %1};" ::"l"(wide_pair), "l"(trip * 3ULL));
        } else {
            asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];"
                         : "=r"(seen.x), "=r"(seen.y)
                         : "l"(pair));
            asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];"
                         : "=l"(wide.x), "=l"(wide.y)
                         : "l"(wide_pairs));
        }
        if (seen.x != seen.y || wide.x != wide.y)
            torn = 1;
    }
}

int main()
{
    int found = 1;
    uint2 last[32] = {};
    race<<<2, 32>>>(3);
    cudaMemcpyFromSymbol(&found, torn, sizeof found);
    cudaMemcpyFromSymbol(last, pairs, sizeof last);
    printf("torn: %d; last: %u, %u\n", found, last[2].y, last[3].y);
    return found || last[2].y != TRIPS - 1 || last[3].y != 0;
}
