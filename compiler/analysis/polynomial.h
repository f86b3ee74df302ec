/* Polynomials in variables, with integer coefficients that wrap around as addresses do. */
#ifndef ANALYSIS_POLYNOMIAL_H
#define ANALYSIS_POLYNOMIAL_H

#include "tree/node.h"

typedef struct Term {
    int64_t coefficient;
    Symbols factors;
} Term;

typedef LIST(Term) Polynomial;

Polynomial constant_polynomial(int64_t value);
Polynomial variable_polynomial(Symbol *variable);
/* a + factor * b */
Polynomial plus_times(Polynomial a, Polynomial b, int64_t factor);

Polynomial difference(Polynomial a, Polynomial b);
Polynomial product(Polynomial a, Polynomial b);
bool same_polynomial(Polynomial a, Polynomial b);

/* What `variable` is multiplied by in `sum`. */
Polynomial coefficient_of(Polynomial sum, const Symbol *variable);

#endif
