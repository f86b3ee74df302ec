/* Math functions of our own on whole registers.
 *
 * uf_own_NAME(result, x, parts) is a few steps without branches, each for all the parts. They are
 * short on purpose: a processor overlaps the parts of a short step, but waits out the chain of a
 * long one. A lane whose argument is rare, such as one outside the domain, may then be done again
 * by the C library. Which way a lane goes depends on its own argument alone.
 *
 * The headers in math/ are written once, and included for each type and instruction set. In them
 * UF_F(name) adds the suffixes for those, and UF_BY_TYPE chooses between two constants. */
#ifndef UFUNC_SUPPORT_INLINE_MATH_H
#define UFUNC_SUPPORT_INLINE_MATH_H

#include "math/coefficients.h"
#include "vectors.h"

#include <float.h>

/* What the lanes of a call of pow hold: see math/powers.h. */
enum { UF_HAS_LONG_POWERS = 1, UF_HAS_SHORT_POWERS = 2, UF_HAS_NEGATIVE_BASES = 4 };

#define UF_VECTOR_ISA base
#include "math/types.h"
#ifdef __x86_64__
#define UF_VECTOR_ISA avx2
#include "math/types.h"
#define UF_VECTOR_ISA avx512
#include "math/types.h"
#endif

#endif
