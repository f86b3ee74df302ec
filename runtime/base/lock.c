#include "base/lock.h"

#include "base/clock.h"

#include <pthread.h>

/* A recursive mutex would not do: in a forked child, its owner has another id. */
static pthread_mutex_t locks[UF_LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                               PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                               PTHREAD_MUTEX_INITIALIZER};
static _Thread_local int depths[UF_LOCK_COUNT];

void uf_take_lock(uf_lock_name name)
{
    if (depths[name]++ == 0)
        pthread_mutex_lock(&locks[name]);
}

bool uf_try_lock(uf_lock_name name)
{
    if (depths[name] == 0 && pthread_mutex_trylock(&locks[name]) != 0) {
        struct timespec until = uf_soon();
        if (pthread_mutex_timedlock(&locks[name], &until) != 0)
            return false;
    }
    depths[name]++;
    return true;
}

void uf_drop_lock(uf_lock_name name)
{
    if (--depths[name] == 0)
        pthread_mutex_unlock(&locks[name]);
}

bool uf_holds_lock(uf_lock_name name)
{
    return depths[name] > 0;
}

static void take_all(void)
{
    for (uf_lock_name name = UF_STATE_LOCK; name < UF_LOCK_COUNT; name++)
        uf_take_lock(name);
}

static void drop_all(void)
{
    for (uf_lock_name name = UF_STATE_LOCK; name < UF_LOCK_COUNT; name++)
        uf_drop_lock(name);
}

/* A thread whose turn it was is not in the child. */
static void drop_all_in_child(void)
{
    drop_all();
    if (!uf_holds_lock(UF_TURN_LOCK))
        pthread_mutex_init(&locks[UF_TURN_LOCK], NULL);
}

__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(take_all, drop_all, drop_all_in_child);
}
