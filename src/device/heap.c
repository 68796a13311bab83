/* Next fit over two bitmaps. They lie outside the heap, so a kernel's overrun cannot hurt them. */
#include "device/heap.h"

#include "device/memory.h"
#include "device/tool.h"

enum { GRANULE = 16, WORD_BITS = 64, BUFFERS_SIZE = 8 << 20, BUFFER_ALIGNMENT = 64 };

void heap_open(Heap *heap)
{
    *heap = (Heap){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .too_long = SIZE_MAX};
}

void heap_close(Heap *heap)
{
    free(heap->used);
    pthread_mutex_destroy(&heap->lock);
}

bool heap_has_started(Heap *heap)
{
    pthread_mutex_lock(&heap->lock);
    bool started = heap->start != 0;
    pthread_mutex_unlock(&heap->lock);
    return started;
}

static bool bit(const uint64_t *bits, size_t at)
{
    return bits[at / WORD_BITS] >> at % WORD_BITS & 1;
}

/* The first position from `at` whose bit is `value`, or `end`. */
static size_t find_bit(const uint64_t *bits, bool value, size_t at, size_t end)
{
    for (; at < end; at += WORD_BITS - (at % WORD_BITS)) {
        uint64_t word = (value ? bits[at / WORD_BITS] : ~bits[at / WORD_BITS]) >> at % WORD_BITS;
        if (word) {
            at += (size_t)__builtin_ctzll(word);
            break;
        }
    }
    return at < end ? at : end;
}

static void flip_bits(uint64_t *bits, size_t at, size_t end)
{
    while (at < end) {
        size_t count = WORD_BITS - (at % WORD_BITS);
        count = count < end - at ? count : end - at;
        bits[at / WORD_BITS] ^= UINT64_MAX >> (WORD_BITS - count) << at % WORD_BITS;
        at += count;
    }
}

static void flip_allocation(Heap *heap, size_t at, size_t end)
{
    flip_bits(heap->used, at, end);
    flip_bits(heap->last, end - 1, end);
}

static bool start(Heap *heap, Context *context)
{
    bool is_runtimes = heap == &context->buffers;
    size_t granules =
        (is_runtimes ? BUFFERS_SIZE : context->limits[CU_LIMIT_MALLOC_HEAP_SIZE]) / GRANULE;
    size_t words = (granules / WORD_BITS) + 1;
    Allocation bytes = {.size = granules * GRANULE,
                        .is_internal = true,
                        .is_runtimes = is_runtimes,
                        .context = context,
                        .device = context->device};
    uint64_t *bits = granules ? calloc(2 * words, sizeof *bits) : NULL;
    if (!bits || memory_allocate(&bytes, BUFFER_ALIGNMENT)) {
        free(bits);
        return false;
    }
    heap->start = bytes.start;
    heap->granules = granules;
    heap->used = bits;
    heap->last = bits + words;
    return true;
}

/* The first free run of `length` from `at` on, or SIZE_MAX. */
static size_t find_run(const Heap *heap, size_t at, size_t length)
{
    for (;;) {
        at = find_bit(heap->used, false, at, heap->granules);
        if (length > heap->granules - at)
            return SIZE_MAX;
        size_t taken = find_bit(heap->used, true, at, at + length);
        if (taken == at + length)
            return at;
        at = taken;
    }
}

static void *take(Heap *heap, size_t length)
{
    if (length >= heap->too_long)
        return NULL;
    size_t at = find_run(heap, heap->rover, length);
    if (at == SIZE_MAX)
        at = find_run(heap, 0, length);
    if (at == SIZE_MAX) {
        heap->too_long = length;
        return NULL;
    }
    heap->rover = at + length;
    flip_allocation(heap, at, at + length);
    return (void *)(heap->start + (at * GRANULE));
}

void *heap_allocate(Heap *heap, Context *context, size_t size)
{
    if (heap == &context->buffers)
        size += -size % BUFFER_ALIGNMENT;
    size_t length = size ? ((size - 1) / GRANULE) + 1 : 1;
    pthread_mutex_lock(&heap->lock);
    void *memory = heap->start || start(heap, context) ? take(heap, length) : NULL;
    pthread_mutex_unlock(&heap->lock);
    return memory;
}

static bool starts_allocation(const Heap *heap, const void *memory)
{
    size_t offset = (uintptr_t)memory - heap->start, at = offset / GRANULE;
    return offset % GRANULE == 0 && at < heap->granules && bit(heap->used, at) &&
           (at == 0 || !bit(heap->used, at - 1) || bit(heap->last, at - 1));
}

bool heap_holds(Heap *heap, const void *memory)
{
    pthread_mutex_lock(&heap->lock);
    bool holds = starts_allocation(heap, memory);
    pthread_mutex_unlock(&heap->lock);
    return holds;
}

bool heap_free(Heap *heap, void *memory)
{
    pthread_mutex_lock(&heap->lock);
    bool valid = starts_allocation(heap, memory);
    if (valid) {
        size_t at = ((uintptr_t)memory - heap->start) / GRANULE;
        size_t end = find_bit(heap->last, true, at, heap->granules) + 1;
        flip_allocation(heap, at, end);
        heap->too_long = SIZE_MAX;
        /* The same bytes again are still in the cache; but a tool would mix up their users. */
        if (heap->rover == end && !tool)
            heap->rover = at;
    }
    pthread_mutex_unlock(&heap->lock);
    return valid;
}
