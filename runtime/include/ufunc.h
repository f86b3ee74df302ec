/* What an annotated source file includes: the annotations, uf_t and random numbers.
 *
 * To an ordinary C compiler the annotations are nothing and uf_t is double. */
#ifndef UFUNC_H
#define UFUNC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __UFUNCC__
#define UF_VECTORIZE(...) __uf_vectorize__(__VA_ARGS__)
#define UF_GUVECTORIZE(...) __uf_guvectorize__(__VA_ARGS__)
#define UF_REPLACE(...) __uf_replace__(__VA_ARGS__)
#define UF_CONST(...) __uf_const__(__VA_ARGS__)
#define UF_PRIVATE(...) __uf_private__(__VA_ARGS__)
#define UF_INIT(...) __uf_init__(__VA_ARGS__)
#define UF_DERIVATIVE(...) __uf_derivative__(__VA_ARGS__)
typedef __uf_bound_type__ uf_t;
#else
/* Makes a ufunc of the function that is declared or defined next. */
#define UF_VECTORIZE(...)
/* The same for a function that works on blocks: vectors, matrices and so on. */
#define UF_GUVECTORIZE(...)
/* Ufuncs call the function that comes next in place of the named one. */
#define UF_REPLACE(...)
/* Promises that nothing writes the named variables. */
#define UF_CONST(...)
/* Gives each element its own copy of the named variables. */
#define UF_PRIVATE(...)
/* The function that comes next runs once, before the first call. What it sets up is then frozen. */
#define UF_INIT(...)
/* The function that comes next is the derivative of the named one, which has one argument. */
#define UF_DERIVATIVE(...)
/* The dtype of the current loop, one of the annotation's `types`. */
typedef double uf_t;
#endif

/* 128 random bits. */
typedef struct uf_random_bits {
    uint32_t a, b, c, d;
} uf_random_bits;

/* Philox4x32-10 (Salmon et al., SC 2011): scrambles `counter` under `key`. */
static __inline__ uf_random_bits uf_philox(uf_random_bits counter, uint64_t key)
{
    uint32_t a = counter.a, b = counter.b, c = counter.c, d = counter.d, step;

    for (step = 0; step < 10; step++) {
        uint64_t left = (uint64_t)0xD2511F53u * a;
        uint64_t right = (uint64_t)0xCD9E8D57u * c;
        a = (uint32_t)(right >> 32) ^ b ^ ((uint32_t)key + step * 0x9E3779B9u);
        b = (uint32_t)right;
        c = (uint32_t)(left >> 32) ^ d ^ ((uint32_t)(key >> 32) + step * 0xBB67AE85u);
        d = (uint32_t)left;
    }
    uf_random_bits bits = {a, b, c, d};
    return bits;
}

/* The top 53 of 64 bits, as a fraction in [0, 1). */
static __inline__ double uf_fraction(uint32_t high, uint32_t low)
{
    return (double)(int64_t)(((uint64_t)high << 32 | low) >> 11) / 9007199254740992.0;
}

/* Draw number `draw` for element `index`, uniform in [0, 1). The same bits on every target. */
static __inline__ double uf_uniform(uint64_t seed, uint64_t index, uint32_t draw)
{
    uf_random_bits counter = {(uint32_t)index, (uint32_t)(index >> 32), draw, 0};
    uf_random_bits bits = uf_philox(counter, seed);
    return uf_fraction(bits.a, bits.b);
}

/* A standard normal draw (Box-Muller), independent of uf_uniform with the same arguments. */
static __inline__ double uf_normal(uint64_t seed, uint64_t index, uint32_t draw)
{
    uf_random_bits counter = {(uint32_t)index, (uint32_t)(index >> 32), draw, 1};
    uf_random_bits bits = uf_philox(counter, seed);
    double radius = __builtin_sqrt(-2 * __builtin_log(1 - uf_fraction(bits.a, bits.b)));
    return radius * __builtin_cos(6.283185307179586 * uf_fraction(bits.c, bits.d));
}

#endif
