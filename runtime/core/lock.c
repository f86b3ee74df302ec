#include "core/lock.h"

#include <pthread.h>

/* A recursive mutex would not do: in a forked child, its owner has another id. */
static pthread_mutex_t locks[UF_LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                               PTHREAD_MUTEX_INITIALIZER};
static _Thread_local int depths[UF_LOCK_COUNT];

void uf_take_lock(uf_lock_name name)
{
    if (depths[name]++ == 0)
        pthread_mutex_lock(&locks[name]);
}

void uf_drop_lock(uf_lock_name name)
{
    if (--depths[name] == 0)
        pthread_mutex_unlock(&locks[name]);
}

static void take_all(void)
{
    for (uf_lock_name name = 0; name < UF_LOCK_COUNT; name++)
        uf_take_lock(name);
}

static void drop_all(void)
{
    for (uf_lock_name name = 0; name < UF_LOCK_COUNT; name++)
        uf_drop_lock(name);
}

__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(take_all, drop_all, drop_all);
}
