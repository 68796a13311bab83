/* Arenas: memory with one lifetime, freed together, and lists that grow inside one. */
#ifndef HEDDLE_SUPPORT_ARENA_H
#define HEDDLE_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_create(void); /* NULL when there is no memory */
void arena_destroy(Arena *arena);

/*
 * Allocation never returns NULL. When memory runs out it jumps here, so an entry point that fills
 * an arena sets this first and turns the jump into an error. Returns the previous target.
 */
jmp_buf *arena_on_failure(Arena *arena, jmp_buf *target);

void *arena_allocate(Arena *arena, size_t count, size_t size); /* zeroed, aligned to 16 */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, count, sizeof(type)))

/* A list starts as zeros. Pushing may move its items. */
#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

#define LIST_PUSH(arena, list, ...)                                                          \
    do {                                                                                     \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                   \
        if ((list).count == (list).capacity)                                                 \
            (list).items = (__typeof__((list).items))arena_grow(                             \
                arena, (void *)(list).items, &(list).capacity, sizeof(__typeof__(pushed_))); \
        (list).items[(list).count++] = pushed_;                                              \
    } while (0)

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t size);

#endif
