#include "base/map.h"

/* FNV-1a, then the first free or matching slot. */
static MapEntry *find(const Map *map, const char *key)
{
    size_t hash = 0xcbf29ce484222325;

    for (const char *c = key; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    for (;; hash++) {
        MapEntry *entry = &map->entries[hash & (map->capacity - 1)];
        if (!entry->key || equal(entry->key, key))
            return entry;
    }
}

void *map_get(const Map *map, const char *key)
{
    return map->count > 0 ? find(map, key)->value : NULL;
}

void map_put(Map *map, const char *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
        larger.entries = NEW_ARRAY(MapEntry, larger.capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *find(&larger, map->entries[i].key) = map->entries[i];
        *map = larger;
    }
    MapEntry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

/* A name's value counts those that were numbered after it, so that they are not tried again. */
const char *unique_name(Map *taken, const char *wanted)
{
    int *numbered = map_get(taken, wanted);
    const char *name = wanted;

    while (numbered && map_get(taken, name))
        name = format("%s_%d", wanted, 2 + (*numbered)++);
    map_put(taken, name, NEW(int));
    return name;
}

const char *key_of(const void *object)
{
    return format("%p", object);
}
