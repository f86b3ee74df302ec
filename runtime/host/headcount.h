/* OpenMP ends the process if it cannot start a thread. So before its pool grows, we try that
 * ourselves, with threads like those that OpenMP would start. */
#ifndef UF_HOST_HEADCOUNT_H
#define UF_HOST_HEADCOUNT_H

#include <pthread.h>
#include <stdbool.h>

/* How many more threads OpenMP could start now, up to `wanted`. */
int uf_threads_to_be_had(int wanted);

/* Starts a thread that takes none of the program's signals. `attributes` may be NULL. */
bool uf_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *run(void *),
                     void *argument);

#endif
