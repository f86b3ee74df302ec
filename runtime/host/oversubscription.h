/* Whether other programs keep the processors too busy for threads to pay.
 *
 * An OpenMP region waits for every one of its threads. One that must first wait for a processor
 * costs milliseconds, however small the job. Work is in any unit of estimated cost. */
#ifndef UF_HOST_OVERSUBSCRIPTION_H
#define UF_HOST_OVERSUBSCRIPTION_H

#include <stdbool.h>

/* Whether a job of about so much work, or more, has lately been slower on threads than without. */
bool uf_is_oversubscribed(double work);

/* Records a job that took `lost` seconds longer than its threads worked in all. */
void uf_note_lost_time(double work, double lost);

#endif
