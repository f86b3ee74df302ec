#include "base/stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum { STACK_BYTES = 1 << 30 }; /* of addresses: only the pages that are used take memory */

void call_with_deep_stack(void *function(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, before;

    setenv("LIBCLANG_NOTHREADS", "1", 1); /* or it would parse on a small stack of its own */
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&thread, &attributes, function, argument);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        function(argument);
        return;
    }
    /* A signal is to interrupt the work, not to run beside it. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
