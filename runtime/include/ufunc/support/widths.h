/* The widths that generated code and the compiler that writes it must agree on. */
#ifndef UFUNC_SUPPORT_WIDTHS_H
#define UFUNC_SUPPORT_WIDTHS_H

enum {
    UF_LANES = 32,     /* elements in a block; vectorised code takes that many at most */
    UF_MOST_PARTS = 4, /* registers that a variable of vectorised code can have */
    UF_ABREAST = 4,   /* elements of a gufunc that scalar code runs together; eight are no faster */
    UF_MEMO_KEYS = 4, /* values that an invariant may depend on: see invariants.h */
};

#endif
