/*
 * What the three versions of a workload share: arrays, inputs, the checksum and main().
 *
 * A workload's header defines NAME, includes this file, and supplies make_inputs() and
 * checksum(). Each version supplies run(), which is all that is timed. Arrays that run()
 * writes are restored before each run, so the checksum does not depend on the number of runs.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { MAX_ARRAYS = 8, MIN_RUNS = 2, MAX_RUNS = 7, TIME_BUDGET_MS = 600, HUGE_PAGE = 2 << 20 };

typedef struct {
    void *host;   /* the initial contents; after the last run, the result */
    void *device; /* the copy that run() works on */
    size_t bytes;
    bool written;
} Array;

static Array arrays[MAX_ARRAYS];
static int array_count;

static void make_inputs(void);
static void run(void);
static double checksum(void);

static void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s: %s\n", NAME, what, why);
    exit(1);
}

/* Huge pages, where the system grants them: the peers must not lose on page size. */
static void *allocate(size_t bytes)
{
    size_t rounded = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, rounded);
    if (!memory)
        fail("allocate", "out of memory");
    madvise(memory, rounded, MADV_HUGEPAGE);
    return memory;
}

static void *array_create(size_t bytes, bool written)
{
    if (array_count == MAX_ARRAYS)
        fail("array_create", "too many arrays");
    Array *array = &arrays[array_count++];
    array->host = memset(allocate(bytes), 0, bytes);
    array->bytes = bytes;
    array->written = written;
    return array->host;
}

static Array *array_of(const void *host)
{
    for (int i = 0; i < array_count; i++)
        if (arrays[i].host == host)
            return &arrays[i];
    fail("array_of", "not an array");
    return NULL;
}

/* Both start as zeros. run() may write only the second kind. */
#define read_only(type, count) ((type *)array_create(sizeof(type) * (count), false))
#define read_write(type, count) ((type *)array_create(sizeof(type) * (count), true))
#define on_device(host) ((__typeof__(host))array_of(host)->device)
#define blocks_for(count, block) (((count) + (block) - 1) / (block))

#if defined(__CUDACC__)
#include "harness_cuda.h"
#elif defined(OPENCL_HOST)
#include "harness_opencl.h"
#else
#include "harness_c.h"
#endif

/* The index-th number of a stream. Integers only, so every compiler gets the same inputs. */
static inline uint32_t random_bits(uint32_t stream, uint32_t index)
{
    uint64_t bits = ((uint64_t)stream << 32 | index) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 32) * 0xd1342543de82ef95u;
    return (uint32_t)((bits ^ bits >> 29) * 0x9e3779b97f4a7c15u >> 32);
}

/* Exact in double for bounds of a few bits, so fusing the multiply and add changes nothing. */
static inline double random_between(uint32_t stream, uint32_t index, double low, double high)
{
    return low + (high - low) * ((int32_t)(random_bits(stream, index) >> 8) / 16777216.0);
}

static inline float *fill(float *values, int count, uint32_t stream, double low, double high)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)random_between(stream, i, low, high);
    return values;
}

/*
 * A sum under random weights of both signs. It grows only as the root of the count, so one
 * wrong or misplaced element among millions still moves it by more than rounding does.
 */
#define DEFINE_DIGEST(function, type)                            \
    static inline double function(const type *values, int count) \
    {                                                            \
        double sum = 0;                                          \
        for (int i = 0; i < count; i++)                          \
            sum += values[i] * random_between(1000, i, -1, 1);   \
        return sum;                                              \
    }
DEFINE_DIGEST(digest_floats, float)
DEFINE_DIGEST(digest_doubles, double)

/* For results that are exact: any changed bit shows. 40 bits, which print exactly. */
static inline double digest_words(const void *words, int count)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + sizeof word * i, sizeof word);
        sum += random_bits(word, i);
    }
    return (double)(sum % ((uint64_t)1 << 40));
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static double timed_run(void)
{
    for (int i = 0; i < array_count; i++)
        if (arrays[i].written)
            device_upload(&arrays[i]);
    device_wait();
    double start = now_ms();
    run();
    device_wait();
    return now_ms() - start;
}

int main(void)
{
    double start = now_ms();
    device_open();
    double open_ms = now_ms() - start;

    make_inputs();
    for (int i = 0; i < array_count; i++) {
        device_allocate(&arrays[i]);
        if (!arrays[i].written)
            device_upload(&arrays[i]);
    }

    double warm_up_ms = timed_run(), best_ms = 0, spent_ms = 0;
    for (int i = 0; i < MIN_RUNS || (i < MAX_RUNS && spent_ms < TIME_BUDGET_MS); i++) {
        double ms = timed_run();
        spent_ms += ms;
        if (i == 0 || ms < best_ms)
            best_ms = ms;
    }

    for (int i = 0; i < array_count; i++)
        if (arrays[i].written)
            device_download(&arrays[i]);
    printf("%s best_ms=%.4f checksum=%.13g\n", NAME, best_ms, checksum());
    if (getenv("SPEED_VERBOSE"))
        fprintf(stderr, "open_ms=%.1f warm_up_ms=%.1f\n", open_ms, warm_up_ms);
    return 0;
}
