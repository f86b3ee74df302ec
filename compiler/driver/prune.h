/* Takes out of preprocessed C the inline functions that nothing uses. */
#ifndef DRIVER_PRUNE_H
#define DRIVER_PRUNE_H

#include "base/text.h"

/* What remains is on the same lines as before. */
Text pruned(const char *source);

#endif
