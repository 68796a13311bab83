// What the host does wrong with memory and calls.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

__constant__ float weights[4];

__global__ void fill(float *values)
{
    values[threadIdx.x] = 1;
}

__global__ void fill_stale(float *values)
{
    values[threadIdx.x] = 1; // <- use-after-free
}

struct Buffer {
    float *values;
    Buffer()
    {
        cudaMalloc(&values, 128);
    }
    ~Buffer()
    {
        cudaFree(values); // <- bad-free
    }
};

static void take_copy(Buffer)
{
}

static float device_pointers(float *device)
{
    float host[32] = {};
    memcpy(host, device, sizeof host);                    // <- device-pointer
    memset(device, 0, sizeof host);                       // <- device-pointer
    std::copy(host, host + 32, device);                   // <- device-pointer
    float sum = std::accumulate(device, device + 4, 0.f); // <- device-pointer
    sum += (float)memcmp(host, device, sizeof host);      // <- device-pointer
    FILE *file = tmpfile();
    fwrite(device, sizeof(float), 32, file); // <- device-pointer
    rewind(file);
    sum += (float)fread(device, sizeof(float), 32, file); // <- device-pointer
    fclose(file);
    float **table;
    cudaMalloc(&table, 8);
    cudaMalloc(&table[0], 64); // <- device-pointer
    cudaFree(table[0]);        // <- device-pointer
    cudaFree(table);
    return sum;
}

static void frees(float *device)
{
    float *pinned, *managed, *plain = (float *)malloc(64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64);
    cudaFree(device + 4); // <- bad-free
    cudaFree(plain);      // <- bad-free
    cudaFreeHost(plain);  // <- bad-free
    cudaFreeHost(device); // <- bad-free
    free(device);         // <- bad-free
    free(pinned);         // <- bad-free
    delete[] managed;     // <- bad-free
    managed[16] = 1;      // <- out-of-bounds
    cudaFree(managed);
    cudaFreeHost(pinned);
    free(plain);
    Buffer buffer;
    take_copy(buffer);
    fill_stale<<<1, 32>>>(buffer.values);
}

static float stale_managed()
{
    float *managed;
    cudaMallocManaged(&managed, 128);
    fill<<<1, 32>>>(managed);
    cudaFree(managed);
    return managed[3]; // <- use-after-free
}

static void leaks()
{
    float *memory;
    size_t pitch;
    cudaMallocPitch(&memory, &pitch, 40, 4); // <- leak
    cudaMallocHost(&memory, 64);             // <- leak
    cudaMallocManaged(&memory, 64);          // <- leak
    cudaMallocAsync(&memory, 64, 0);         // <- leak
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &format, 8, 8); // <- leak
}

static void calls(float *device)
{
    float host[64] = {};
    fill<<<0, 32>>>(device);                                          // <- api-error
    fill<<<dim3(1, 70000), 32>>>(device);                             // <- api-error
    fill<<<1, dim3(1, 1, 128)>>>(device);                             // <- api-error
    cudaMemcpyToSymbol(weights, host, sizeof host);                   // <- api-error
    cudaMemcpyToSymbol(host, host, 4);                                // <- api-error
    cudaMemcpy(host, device, 64, cudaMemcpyHostToDevice);             // <- api-error
    cudaMemcpy(&device, host, 8, cudaMemcpyHostToDevice);             // <- api-error
    cudaMemset(device, 0, 129);                                       // <- api-error
    cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice); // <- api-error
    cudaSetDevice(7);                                                 // <- api-error
    void *huge;
    cudaMalloc(&huge, (size_t)-4); // <- api-error
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaEventElapsedTime(host, start, stop); // <- api-error
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    fill<<<1, 32, 0, stream>>>(device); // <- api-error
    cudaGetLastError();
}

int main()
{
    float *device;
    cudaMalloc(&device, 128);
    float sum = device_pointers(device);
    frees(device);
    leaks();
    calls(device);
    printf("%g\n", sum + stale_managed());
    cudaFree(device);
    return cudaDeviceReset();
}
