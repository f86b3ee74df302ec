/* A hash table from strings to pointers, in the arena. A zeroed one is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/text.h"

typedef struct MapEntry {
    const char *key;
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL if there is no such key. */
void *map_get(const Map *map, const char *key);

/* Keeps `key` itself, not a copy. */
void map_put(Map *map, const char *key, void *value);

/* A key that stands for an object, by its address. */
const char *key_of(const void *object);

/* Takes `wanted`, or if that is taken `wanted_2` and so on. Putting NULL frees a name. */
const char *unique_name(Map *taken, const char *wanted);

#endif
