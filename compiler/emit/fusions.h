/* What `reduce` adds to the description of a program. */
#ifndef EMIT_FUSIONS_H
#define EMIT_FUSIONS_H

#include "emit/emitter.h"

/* All the loops must have been described. */
void describe_fusions(Emitter *e, const Program *program);

#endif
