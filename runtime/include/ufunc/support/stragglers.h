/* Sources that an earlier ufuncc emitted know compaction.h by this name. */
#include <ufunc/support/compaction.h>
