/* Messages for the user, on standard error. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include "base/map.h"
#include "base/source.h"

#include <stdio.h>

typedef struct Diag {
    FILE *stream;
    bool warnings_are_errors;
    bool hides_warnings;
    int errors;
    Map said;   /* a fault that several loops share is reported once, */
    bool muted; /* and so are its notes */
} Diag;

/* With a location, these print its source line and a caret. */
void diag_error(Diag *diag, Loc loc, const char *format, ...) __attribute__((format(printf, 3, 4)));
void diag_warning(Diag *diag, Loc loc, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_note(Diag *diag, Loc loc, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define NOWHERE ((Loc){0})

#endif
