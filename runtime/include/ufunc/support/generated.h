/* What generated code includes first, after defining UF_FP_PRECISE, UF_FP_FMA or UF_FP_FAST. It
 * holds the compiler to that mode, as far as a source can: see docs/numerics.md. */
#ifndef UFUNC_SUPPORT_GENERATED_H
#define UFUNC_SUPPORT_GENERATED_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for exp10, sincos and the Bessel functions */
#endif

#if !defined UF_FP_FAST && (defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || \
                            defined __RECIPROCAL_MATH__ || __FINITE_MATH_ONLY__)
#error \
    "fast-math would change these results: build this file without it, or generate it with --fp=fast"
#endif

#ifndef UF_FP_PRECISE
#define UF_ALLOW_FMA
#elif defined __clang__
#pragma STDC FP_CONTRACT OFF
#elif !defined __CUDACC__
#pragma GCC optimize("fp-contract=off")
#endif

/* The rewrites reach one object through several types. */
#if !defined __clang__ && !defined __CUDACC__
#pragma GCC optimize("no-strict-aliasing")
#endif

/* gcc 12 to 14.2 take a function to write nothing through `p` if it only copies structs, as in
 * p->a[0] = p->a[k]. Its callers then go on with the old values. */
#if __GNUC__ >= 12 && __GNUC__ <= 14 && !defined __clang__ && !defined __CUDACC__
#pragma GCC optimize("no-ipa-modref")
#endif

/* The user's code has had its warnings where it was written. */
#ifdef __CUDACC__
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used, code_is_unreachable, \
    unsigned_compare_with_zero, expr_has_no_effect
#else
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wnull-pointer-arithmetic"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-variable"
#endif

#include "complex.h"
#include "digamma.h"
#include "half.h"
#include "normal.h"
#include "short_math.h"

/* A value that is computed where it stands, and neither sooner nor later nor at compile time. */
#define uf_pinned(value)                        \
    __extension__({                             \
        volatile __auto_type uf_kept = (value); \
        uf_kept;                                \
    })

#undef NDEBUG /* the user's asserts were expanded, or dropped, when their file was read */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#endif
