/* Ctrl-C during a call. No handler of the program's runs inside one, where other threads use this
 * one's stack and locks are held: it could fork, switch greenlets or wait for a thread. So the call
 * only finds out that SIGINT has come, and stops. The handler runs after that. */
#ifndef UF_PYTHON_SIGINT_H
#define UF_PYTHON_SIGINT_H

#include "python/frame.h"

typedef struct py_sigint {
    bool may_repeat; /* the work can start again, should a handler not raise an exception */
    bool has_come;
    PyThreadState *thread;
} py_sigint;

/* Must succeed before the others are used. */
int py_prepare_for_sigint(void);

/* Does the work without the GIL. If SIGINT stops it, py_handle_sigint must follow. */
uf_status py_work_until_sigint(py_sigint *sigint, py_work *work, void *context, uf_error *err);

/* Runs the program's handler. */
int py_handle_sigint(void);

#endif
