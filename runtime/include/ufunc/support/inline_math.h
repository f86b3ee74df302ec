/* Math functions of our own on a block of lanes, for processors with a fused multiply-add.
 *
 * uf_own_NAME(result, x) is a few loops without branches, which vectorise. They are short on
 * purpose: a processor overlaps the vectors of a short loop, but waits out the chain of a long one.
 * A lane whose argument is rare, such as one outside the domain, may then be done again by the C
 * library. Which way a lane goes depends on its own argument alone.
 *
 * The headers in math/ are written once for both types, and so are included twice. In them
 * UF_F(name) adds the suffix of <math.h>, and UF_BY_TYPE chooses between two constants. */
#ifndef UFUNC_SUPPORT_INLINE_MATH_H
#define UFUNC_SUPPORT_INLINE_MATH_H

#include "lanes.h"
#include "math/coefficients.h"

#include <float.h>

#define uf_real float
#define uf_word uint32_t
#define UF_F(name) name##f
#define UF_BY_TYPE(for_float, for_double) (for_float)
#include "math/functions.h"

#define uf_real double
#define uf_word uint64_t
#define UF_F(name) name
#define UF_BY_TYPE(for_float, for_double) (for_double)
#include "math/functions.h"

/* A double has bits enough for y log(x). Other bases than positive finite ones are rare. */
UF_INLINE void uf_own_powf(float result[], const float x[], const float y[])
{
    double t[UF_LANES], n[UF_LANES], rest[UF_LANES], most = uf_opaque(110);

    UF_EACH_LANE(l, UF_LANES)
        t[l] = x[l];
    uf_split_log(n, rest, t);
    UF_EACH_LANE(l, UF_LANES)
        t[l] = uf_clamp(y[l] * __builtin_fma(n[l], M_LN2, rest[l]), most);
    uf_moderate_exp(t, t, 0, 0);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = (float)t[l] + (((x[l] > 0) & (x[l] < INFINITY)) ? 0 : NAN);
    uf_redo_nansf(result, x, y, powf);
}

#endif
