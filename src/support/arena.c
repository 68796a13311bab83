/* Arenas, as a chain of zeroed chunks that are carved from the front. */
#include "support/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10, ALIGNMENT = 16 };

typedef struct Chunk {
    struct Chunk *previous;
    alignas(ALIGNMENT) char bytes[];
} Chunk;

struct Arena {
    Chunk *newest;
    char *next;
    size_t left;
    jmp_buf *on_failure;
};

Arena *arena_create(void)
{
    return calloc(1, sizeof(Arena));
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    while (arena->newest) {
        Chunk *chunk = arena->newest;
        arena->newest = chunk->previous;
        free(chunk);
    }
    free(arena);
}

jmp_buf *arena_on_failure(Arena *arena, jmp_buf *target)
{
    jmp_buf *previous = arena->on_failure;
    arena->on_failure = target;
    return previous;
}

static _Noreturn void run_out(const Arena *arena)
{
    if (arena->on_failure)
        longjmp(*arena->on_failure, 1);
    fputs("heddle: out of memory\n", stderr);
    abort();
}

static char *add_chunk(Arena *arena, size_t bytes)
{
    Chunk *chunk = calloc(1, sizeof(Chunk) + bytes);
    if (!chunk)
        run_out(arena);
    chunk->previous = arena->newest;
    arena->newest = chunk;
    return chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        run_out(arena);
    bytes = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (bytes > arena->left) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->left = CHUNK_BYTES;
    }
    char *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, 1, length + 1), text, length);
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t size)
{
    if (*capacity > UINT32_MAX / 2)
        run_out(arena);
    uint32_t larger = *capacity ? 2 * *capacity : 4;
    void *moved = arena_allocate(arena, larger, size);
    if (*capacity)
        memcpy(moved, items, *capacity * size);
    *capacity = larger;
    return moved;
}
