// Every way in which host code can name a managed variable.
#include <cstdint>

struct Pair {
    int *left, *right;
};

__managed__ int table[3] = {1, 2, 3};
static __managed__ double scale = 0.5;
namespace space
{
__device__ __managed__ Pair shared;
}

Pair ends = {&table[0], &table[2]};
int &middle = table[1];
int early = table[2] * 10;

__global__ void update()
{
    table[threadIdx.x] *= 2;
    if (threadIdx.x == 0)
        scale += *space::shared.left;
}

int main(int count, char **)
{
    static int *last = &table[2];
    int *const both[] = {&table[1], &table[0]};
    space::shared.left = count > 5 ? &table[1] : &table[0];
    table[1] = 10;
    update<<<1, 3>>>();
    cudaDeviceSynchronize();
    double copy;
    cudaMemcpyFromSymbol(&copy, scale, sizeof copy);
    printf("%d %d %d %d %d %d %g %g %d\n", *ends.left, middle, *ends.right, *last, *both[0], early,
           scale, copy, (int)((uintptr_t)&table[2] - (uintptr_t)table));
}
