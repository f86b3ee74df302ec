#include "base/map.h"

static size_t hash_of(const Map *map, const char *key)
{
    size_t hash = 0xcbf29ce484222325;

    if (map->is_by_address)
        return (uintptr_t)key * 0x9e3779b97f4a7c15 >> 32;
    for (const char *c = key; *c; c++) /* FNV-1a */
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    return hash;
}

/* The first free or matching slot. */
static MapEntry *find(const Map *map, const char *key)
{
    for (size_t hash = hash_of(map, key);; hash++) {
        MapEntry *entry = &map->entries[hash & (map->capacity - 1)];
        if (!entry->key || entry->key == key || (!map->is_by_address && equal(entry->key, key)))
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
        Map larger = *map;
        larger.capacity = map->capacity ? 2 * map->capacity : 16;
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

void *map_at(const Map *map, const void *object)
{
    return map_get(map, object);
}

void map_set(Map *map, const void *object, void *value)
{
    map->is_by_address = true;
    map_put(map, object, value);
}

bool map_add(Map *set, const void *object)
{
    bool is_new = !map_at(set, object);

    map_set(set, object, set);
    return is_new;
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
