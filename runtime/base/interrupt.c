#include "base/interrupt.h"

#include "base/clock.h"
#include "base/lock.h"

/* Seconds between questions. To answer one, Python may wait 5 ms for another thread's turn. */
static const double INTERVAL = 0.08;

static _Thread_local uf_interrupt *current;

void uf_open_interrupt(uf_interrupt *interrupt, bool wants_stop(void *), void *context)
{
    *interrupt = (uf_interrupt){
        .wants_stop = wants_stop, .context = context, .caller = pthread_self(), .outer = current};
    current = interrupt;
}

void uf_close_interrupt(const uf_interrupt *interrupt)
{
    current = interrupt->outer;
}

uf_interrupt *uf_current_interrupt(void)
{
    return current;
}

static bool is_caller(const uf_interrupt *interrupt)
{
    return pthread_equal(interrupt->caller, pthread_self());
}

/* The answer may have to wait for a thread that is forking, as Python's does for the GIL. So that
 * thread must not be waiting for us. We are between elements, where a fork does no harm. */
static bool ask(uf_interrupt *interrupt)
{
    bool keeps_forks_out = uf_holds_lock(UF_STATE_LOCK);

    if (keeps_forks_out)
        uf_drop_lock(UF_STATE_LOCK);
    bool stops = interrupt->wants_stop(interrupt->context);
    if (keeps_forks_out)
        uf_take_lock(UF_STATE_LOCK);
    return stops;
}

bool uf_should_stop(uf_interrupt *interrupt, double now)
{
    if (!interrupt)
        return false;
    if (interrupt->is_raised || !is_caller(interrupt))
        return interrupt->is_raised;
    if (interrupt->due == 0)
        interrupt->due = now + INTERVAL;
    if (now >= interrupt->due) {
        interrupt->is_raised = ask(interrupt);
        interrupt->due = uf_seconds() + INTERVAL;
    }
    return interrupt->is_raised;
}

uf_status uf_check_interrupt(uf_interrupt *interrupt, uf_error *err)
{
    if (interrupt && is_caller(interrupt))
        (void)uf_should_stop(interrupt, uf_seconds());
    return uf_check_finished(interrupt, err);
}
