/* Writes random C whose behaviour is defined. */
#ifndef LANGUAGE_GENERATE_H
#define LANGUAGE_GENERATE_H

#include "base/text.h"
#include "support/suite.h"

/* In the order in which the usual arithmetic conversions prefer them. */
typedef enum Kind { BOOL, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, KINDS } Kind;

extern const char *const KIND_NAMES[KINDS];

typedef struct Expression {
    const char *text;
    Kind kind;
    bool is_fixed; /* a variable that must not be assigned */
} Expression;

typedef struct Generator {
    Random random;
    LIST(Expression) variables; /* those in scope */
    Strings helpers;            /* functions so far, each double (int32_t, float, uint32_t *) */
    bool is_plain;              /* this function has nothing that would keep it from SIMD lanes */
    int names, loops, statements_left;
    Text out;
} Generator;

static inline int below(Generator *g, int limit)
{
    return random_below(&g->random, limit);
}

/* One of the space-separated `words`. */
const char *one_of(Generator *g, const char *words);

Expression any_variable(Generator *g);

/* These have no side effects. */
Expression any_expression(Generator *g, int depth);
Expression integer_expression(Generator *g, int depth);
const char *condition(Generator *g, int depth);

/* An expression whose conversion to `kind` is defined. */
const char *value_for(Generator *g, Kind kind, int depth);

#endif
