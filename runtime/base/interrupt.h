/* Stopping a long call from outside, as Ctrl-C does.
 *
 * A language binding opens an interrupt around a call. The calling thread then asks the binding, a
 * dozen times a second, whether to go on. Other threads of the call only read the answer. Without
 * an interrupt, which is NULL here, a call runs to its end and never looks at the clock. */
#ifndef UF_BASE_INTERRUPT_H
#define UF_BASE_INTERRUPT_H

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

/* The status of a call that was stopped. Only one that has an interrupt can get it. */
#define UF_INTERRUPTED ((uf_status)15)

typedef struct uf_interrupt {
    bool (*wants_stop)(void *context);
    void *context;

    /* The runtime's own */
    pthread_t caller;
    double due; /* when to ask next; 0 until the first look at the clock */
    atomic_bool is_raised;
    struct uf_interrupt *outer;
} uf_interrupt;

/* What this thread runs between these two can be stopped. */
void uf_open_interrupt(uf_interrupt *interrupt, bool wants_stop(void *), void *context);
void uf_close_interrupt(const uf_interrupt *interrupt);

/* That of this thread, to be handed to those that work for it. */
uf_interrupt *uf_current_interrupt(void);

/* For any thread of the call, with the time from uf_seconds. Once true, it stays so. */
bool uf_should_stop(uf_interrupt *interrupt, double now);

/* The same as a status. */
uf_status uf_check_interrupt(uf_interrupt *interrupt, uf_error *err);

/* Fails if work may have been left out. It does not ask. */
static inline uf_status uf_check_finished(const uf_interrupt *interrupt, uf_error *err)
{
    return interrupt && interrupt->is_raised ? uf_fail(err, UF_INTERRUPTED, "interrupted") : UF_OK;
}

#endif
