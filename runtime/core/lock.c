#include "core/lock.h"

#include <pthread.h>

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;

void uf_lock(void)
{
    pthread_mutex_lock(&tables);
}

void uf_unlock(void)
{
    pthread_mutex_unlock(&tables);
}

__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(uf_lock, uf_unlock, uf_unlock);
}
