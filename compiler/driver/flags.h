/* What ufuncc knows of the -f, -m and -O flags of gcc and clang. */
#ifndef DRIVER_FLAGS_H
#define DRIVER_FLAGS_H

#include "base/diag.h"

typedef enum FlagKind {
    FLAG_UNKNOWN,
    FLAG_REFUSED,  /* it changes what C means, in a way that we cannot follow */
    FLAG_LANGUAGE, /* it changes how the sources are read, and is not for generated code */
    FLAG_CODE,     /* it is for generated code too */
    FLAG_LINK,
    FLAG_MOOT, /* it permits what we decide by ourselves, or asks for what holds anyway */
} FlagKind;

FlagKind kind_of_flag(const char *flag);

/* Reports an unknown or refused flag. `origin` is where it came from, unless that is plain. */
void refuse_flag(const char *flag, const char *origin, Diag *diag);

#endif
