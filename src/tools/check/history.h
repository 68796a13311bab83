/* Which operations have touched which bytes, for the races between them. All under the lock. */
#ifndef HEDDLE_TOOLS_CHECK_HISTORY_H
#define HEDDLE_TOOLS_CHECK_HISTORY_H

#include "tools/check/order.h"

enum { HISTORY_WORDS = OBJECT_PAGE / 64 };

/* A bit for writing, and one for being atomic or volatile. */
typedef enum { USE_READ, USE_WRITE, USE_STRONG_READ, USE_STRONG_WRITE, USE_COUNT } Use;

/* Bytes of one page that one place in an operation used in one way. */
struct Touch {
    Touch *next;
    Operation *operation;
    Use use;
    uint16_t first, end;
    uint64_t *bits;     /* which of those between; NULL: all */
    const char *device; /* the stack of a kernel's access */
    const void *caller; /* of the host's */
};

void history_set_bits(uint64_t bits[HISTORY_WORDS], unsigned first, unsigned end);

/* Both check against what is there, and keep a copy. The second fills in the bytes. */
void history_add(Object *object, size_t page, Touch touch);
void history_add_range(Object *object, size_t offset, size_t size, Touch touch);

/* Reports the uses that a free in stream order does not wait for. */
void history_check_free(Object *object, const Operation *freeing);
void history_forget_range(Object *object, size_t offset, size_t size);
void history_forget(Object *object);

#endif
