/* What the two halves of the command line's parser share. */
#ifndef DRIVER_PARSER_H
#define DRIVER_PARSER_H

#include "driver/options.h"

typedef struct Parser {
    Options *options;
    Diag *diag;
    char *const *next, *const *end;
    const char *argument;
} Parser;

/* Whether the argument is `flag`. Its value follows it, attached (after '=' for a long option) or
 * as the next argument. */
bool takes(Parser *p, const char *flag, const char **value);

/* Whether the argument is a flag of the C compiler's, which is then taken or refused. */
bool parse_passed_on(Parser *p);

#endif
