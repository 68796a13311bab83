/* The writer's side of a pointer map: open addressing, at most half full. Keys never leave a table,
 * so a reader's probe is never cut short. */
#include "runtime/pointer_map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static void store(PointerTable *table, const void *key, void *value)
{
    PointerSlot *slot = pointer_table_probe(table, key);
    table->used += !slot->key;
    slot->value = value;
    slot->key = key;
}

static PointerTable *grow(PointerTable *old)
{
    size_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
    PointerTable *table = calloc(1, sizeof *table + capacity * sizeof(PointerSlot));
    if (!table)
        return NULL;
    table->outgrown = old;
    table->mask = capacity - 1;
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i].value)
            store(table, old->slots[i].key, old->slots[i].value);
    return table;
}

bool pointer_map_put(PointerMap *map, const void *key, void *value)
{
    PointerTable *table = map->table;
    if (!table || table->used > table->mask / 2) {
        table = grow(table);
        if (!table)
            return false;
        map->table = table;
    }
    store(table, key, value);
    return true;
}

void pointer_map_remove(PointerMap *map, const void *key)
{
    if (map->table)
        pointer_table_probe(map->table, key)->value = NULL;
}

void pointer_map_clear(PointerMap *map)
{
    PointerTable *table = map->table;
    for (size_t i = 0; table && i <= table->mask; i++)
        table->slots[i].value = NULL;
}

const void *pointer_map_key_of(PointerMap *map, const void *value)
{
    const PointerTable *table = map->table;
    for (size_t i = 0; table && value && i <= table->mask; i++)
        if (table->slots[i].value == value)
            return table->slots[i].key;
    return NULL;
}
