/*
 * Calls libcudart.so.13 as the host code that nvcc 13 writes does, so it declares that release's
 * forms itself. The argument says how the kernel is packed: ptx, linked (by -rdc) or machine.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "runtime/compiler_calls.h"

/* As nvcc 13.0 lays out cudaDeviceProp, in units of an int. */
enum {
    PROPERTIES = 252,
    MAJOR = 90,
    MULTIPROCESSORS = 96,
    BUS_WIDTH = 148,
    OPT_IN = 168,
    NUMA_ID = 190
};
enum { KIND_PTX = 1, KIND_MACHINE_CODE = 2 };

cudaError_t cudaGetDeviceProperties(int *properties, int device);
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags);
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream);
cudaError_t cudaMemRangeGetAttribute(void *data, size_t size, enum cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t bytes);
cudaError_t cudaDeviceSynchronize(void);

#define TEXT                                                                                      \
    ".version 9.0\n.target sm_75\n.address_size 64\n"                                             \
    ".visible .entry seven(.param .u64 a) { .reg .b64 %a; ld.param.u64 %a, [a]; st.u32 [%a], 7; " \
    "ret; }"

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
    struct {
        uint16_t kind, version;
        uint32_t header_size;
        uint64_t size;
        uint32_t unused[3], target, more[8];
    } entry;
    char payload[256];
} FatBinary;

#define FAT_BINARY(which, text)                                                         \
    {0xba55ed50,                                                                        \
     1,                                                                                 \
     16,                                                                                \
     64 + 256,                                                                          \
     {.kind = (which), .version = 0x101, .header_size = 64, .size = 256, .target = 75}, \
     text}

static const FatBinary ptx = FAT_BINARY(KIND_PTX, TEXT),
                       machine = FAT_BINARY(KIND_MACHINE_CODE, "\177ELF");
static const void *const parts[] = {&ptx, NULL};

int main(int count, char **arguments)
{
    static const char stub;
    const char *packing = count > 1 ? arguments[1] : "";
    FatBinaryWrapper wrapper = {0x466243b1, strcmp(packing, "linked") ? 1 : 2,
                                strcmp(packing, "ptx") ? &machine : &ptx, parts};
    void **image = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(image, &stub, "seven", "seven", -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(image);

    int properties[PROPERTIES + 1] = {[PROPERTIES] = 1}, version, place, *word;
    cudaKernel_t kernel;
    dim3 one = {1, 1, 1}, none = {0, 1, 1};
    if (cudaGetDeviceProperties(properties, 0) || !properties[PROPERTIES] ||
        cudaRuntimeGetVersion(&version) ||
        cudaMallocManaged((void **)&word, sizeof *word, cudaMemAttachGlobal) ||
        cudaMemPrefetchAsync(word, 4, (struct cudaMemLocation){cudaMemLocationTypeHost, 0}, 0,
                             NULL) ||
        cudaMemRangeGetAttribute(&place, 4, cudaMemRangeAttributeLastPrefetchLocation, word, 4) ||
        __cudaGetKernel(&kernel, &stub))
        return 1;
    if (__cudaLaunchKernel(kernel, one, one, (void *[]){&word}, 0, NULL) || cudaDeviceSynchronize())
        return 0;
    cudaError_t empty = __cudaLaunchKernel_ptsz(kernel, none, one, (void *[]){&word}, 0, NULL);
    printf("%d: %d %d %d %d %d; place %d, word %d, error %d\n", version, properties[MAJOR],
           properties[MULTIPROCESSORS], properties[BUS_WIDTH], properties[OPT_IN],
           properties[NUMA_ID], place, *word, empty);
    return 0;
}
