/* A hash table to pointers, in the arena. Its keys are all strings, or all addresses. A zeroed one
 * is empty. */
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
    bool is_by_address;
} Map;

/* NULL if there is no such key. */
void *map_get(const Map *map, const char *key);

/* Keeps `key` itself, not a copy. */
void map_put(Map *map, const char *key, void *value);

/* The same two, where the key is the address of an object. */
void *map_at(const Map *map, const void *object);
void map_set(Map *map, const void *object, void *value);

/* For a set of objects: adds one, and says whether it is new. */
bool map_add(Map *set, const void *object);

/* Takes `wanted`, or if that is taken `wanted_2` and so on. Putting NULL frees a name. */
const char *unique_name(Map *taken, const char *wanted);

#endif
