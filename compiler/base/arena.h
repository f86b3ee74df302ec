/* Memory for one run of the compiler: zeroed, never freed singly, and released together. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ends the program if memory runs out. */
void *arena_alloc(size_t size) __attribute__((returns_nonnull));

void arena_release(void);

/* What is allocated between these two is released by the second, which takes the first's result. */
void *arena_set_aside(void);
void arena_take_back(void *set_aside);

#define NEW(type) ((type *)arena_alloc(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)arena_alloc((size_t)(count) * sizeof(type)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A growing array. A zeroed one is empty. */
#define LIST(type)           \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

/* Returns `items`, or a longer copy if there is no room for one more. */
void *list_grow(void *items, int count, int *capacity, size_t size)
    __attribute__((returns_nonnull));

#define PUSH(list, ...)                                                                         \
    do {                                                                                        \
        __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                        \
        (list).items = list_grow((list).items, (list).count, &(list).capacity, sizeof pushed_); \
        (list).items[(list).count++] = pushed_;                                                 \
    } while (0)

/* Runs a statement with `item` set to each element, those pushed meanwhile included. `break` acts
 * as `continue`. */
#define EACH(item, list)                                               \
    for (int item##_at = 0, item##_once = 1; item##_at < (list).count; \
         item##_at++, item##_once = 1)                                 \
        for (__typeof__(*(list).items) item = (list).items[item##_at]; item##_once; item##_once = 0)

#endif
