// Launches that are sampled must still run each block exactly once, in every way of launching.
#include <stdio.h>

enum { WIDTH = 1536, HEIGHT = 1024, LAUNCHES = 3000, LINKS = 600 };

// Vector code lays its lanes along y here, and so numbers the blocks otherwise.
__global__ void sideways(int *visits, int trips)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned value = column;
    for (int i = 0; i < trips; i++)
        value = value * 5 + i;
    visits[row * WIDTH + column] += 1 + (value == 1 && !trips);
}

// Each block waits for the one before it.
__global__ void chain(volatile int *turn)
{
    if (threadIdx.x == 0) {
        while (*turn != blockIdx.x) {
        }
        *turn = blockIdx.x + 1;
    }
}

__global__ void repeated(int *visits)
{
    visits[blockIdx.x * blockDim.x + threadIdx.x]++;
}

int main()
{
    static int visits[WIDTH * HEIGHT];
    int *device, *turn, last;
    cudaMalloc(&device, sizeof visits);
    cudaMalloc(&turn, sizeof last);
    cudaMemset(device, 0, sizeof visits);
    cudaMemset(turn, 0, sizeof last);
    sideways<<<dim3(HEIGHT / 16, WIDTH / 16), dim3(16, 16)>>>(device, 20);
    chain<<<LINKS, 256>>>(turn);
    for (int i = 0; i < LAUNCHES; i++)
        repeated<<<32, 256>>>(device);
    cudaMemcpy(visits, device, sizeof visits, cudaMemcpyDeviceToHost);
    cudaMemcpy(&last, turn, sizeof last, cudaMemcpyDeviceToHost);
    int wrong = last != LINKS;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        wrong += visits[i] != 1 + (i < 32 * 256 ? LAUNCHES : 0);
    printf("%d wrong\n", wrong);
}
