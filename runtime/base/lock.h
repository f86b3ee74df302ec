/* The runtime's locks. A thread may take one that it holds, and a fork waits for all but the
 * first. */
#ifndef UF_BASE_LOCK_H
#define UF_BASE_LOCK_H

#include <stdbool.h>

/* A thread that needs several takes them in this order. */
typedef enum uf_lock_name {
    UF_TURN_LOCK,  /* around a loop that touches mutable state, which may itself call a ufunc */
    UF_STATE_LOCK, /* the same, but it is let go between elements, to ask about an interrupt */
    UF_HIRE_LOCK,  /* from finding that threads can be had until they have started */
    UF_CREW_LOCK,  /* cudasim runs one crew at a time */
    UF_TABLE_LOCK, /* held briefly, for small tables */
    UF_LOCK_COUNT
} uf_lock_name;

void uf_take_lock(uf_lock_name name);
/* Waits only until uf_soon. */
bool uf_try_lock(uf_lock_name name);
void uf_drop_lock(uf_lock_name name);
bool uf_holds_lock(uf_lock_name name);

static inline void uf_lock(void)
{
    uf_take_lock(UF_TABLE_LOCK);
}

static inline void uf_unlock(void)
{
    uf_drop_lock(UF_TABLE_LOCK);
}

#endif
