/* How many tools may run at once. Each beyond the first needs a token. */
#ifndef BASE_JOBS_H
#define BASE_JOBS_H

#include <stdbool.h>

enum { MOST_JOBS = 256 };

/* For 0, the tokens come from Make's jobserver if there is one, and else there is one for each
 * processor. Until this is called, tools run one at a time. */
void allow_jobs(int count);

/* Does not wait. */
bool take_token(void);

/* Waits a moment for a token to come free. False at once if only a tool of ours could free one. */
bool await_token(void);

/* Gives back all but so many. Safe in a signal handler. */
void keep_tokens(int count);

#endif
