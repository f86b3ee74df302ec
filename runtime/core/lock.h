/* The runtime's locks. A thread may take one that it holds, and a fork waits for them all. */
#ifndef UF_CORE_LOCK_H
#define UF_CORE_LOCK_H

/* A thread that needs several takes them in this order. */
typedef enum uf_lock_name {
    UF_STATE_LOCK, /* around a loop that touches mutable state, which may itself call a ufunc */
    UF_CREW_LOCK,  /* cudasim runs one crew at a time */
    UF_TABLE_LOCK, /* held briefly, for small tables */
    UF_LOCK_COUNT
} uf_lock_name;

void uf_take_lock(uf_lock_name name);
void uf_drop_lock(uf_lock_name name);

static inline void uf_lock(void)
{
    uf_take_lock(UF_TABLE_LOCK);
}

static inline void uf_unlock(void)
{
    uf_drop_lock(UF_TABLE_LOCK);
}

#endif
