/* A map from pointers to pointers that any thread may read without a lock while one thread writes.
 * A zeroed map is empty, and a null value means absent. */
#ifndef HEDDLE_RUNTIME_POINTER_MAP_H
#define HEDDLE_RUNTIME_POINTER_MAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    _Atomic(const void *) key;
    _Atomic(void *) value;
} PointerSlot;

typedef struct PointerTable {
    struct PointerTable *outgrown; /* kept, as a reader may still be in it */
    size_t mask, used;
    PointerSlot slots[];
} PointerTable;

typedef struct {
    _Atomic(PointerTable *) table;
} PointerMap;

/* The slot that holds the key, or the empty one where it would go. */
static inline PointerSlot *pointer_table_probe(PointerTable *table, const void *key)
{
    for (size_t i = (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
        PointerSlot *slot = &table->slots[i & table->mask];
        const void *found = slot->key;
        if (found == key || !found)
            return slot;
    }
}

static inline void *pointer_map_get(PointerMap *map, const void *key)
{
    PointerTable *table = map->table;
    if (!table || !key)
        return NULL;
    /* The writer may since have given an empty slot to another key. */
    PointerSlot *slot = pointer_table_probe(table, key);
    return slot->key == key ? slot->value : NULL;
}

/* Returns false when out of memory. The key is not null. */
bool pointer_map_put(PointerMap *map, const void *key, void *value);
void pointer_map_remove(PointerMap *map, const void *key);
void pointer_map_clear(PointerMap *map);

/* Some key that has the value, or NULL. Only for the writer. */
const void *pointer_map_key_of(PointerMap *map, const void *value);

#endif
