/* Checked arithmetic for the formulas of core dimensions, and room for local arrays. */
#ifndef UFUNC_SUPPORT_SIZES_H
#define UFUNC_SUPPORT_SIZES_H

#include "../abi_cores.h"
#include "base.h"

#ifndef __CUDACC__

UF_INLINE int64_t uf_checked_add(int64_t a, int64_t b, bool *fits)
{
    *fits &= !__builtin_add_overflow(a, b, &a);
    return a;
}

UF_INLINE int64_t uf_checked_subtract(int64_t a, int64_t b, bool *fits)
{
    *fits &= !__builtin_sub_overflow(a, b, &a);
    return a;
}

UF_INLINE int64_t uf_checked_multiply(int64_t a, int64_t b, bool *fits)
{
    *fits &= !__builtin_mul_overflow(a, b, &a);
    return a;
}

UF_INLINE int64_t uf_checked_divide(int64_t a, int64_t b, bool *fits)
{
    *fits &= b != 0;
    return b == 0 ? 0 : b == -1 ? uf_checked_subtract(0, a, fits) : a / b;
}

UF_INLINE int64_t uf_checked_remainder(int64_t a, int64_t b, bool *fits)
{
    *fits &= b != 0;
    return b == 0 || b == -1 ? 0 : a % b;
}

UF_INLINE int64_t uf_checked_shift_left(int64_t a, int64_t b, bool *fits)
{
    *fits &= b >= 0 && b < 63;
    return b >= 0 && b < 63 ? uf_checked_multiply(a, (int64_t)1 << b, fits) : 0;
}

UF_INLINE int64_t uf_checked_shift_right(int64_t a, int64_t b, bool *fits)
{
    *fits &= b >= 0 && b < 64;
    return b >= 0 && b < 64 ? a >> b : 0;
}

/* Whether wrapping around has made a length billions greater, as it does an unsigned n - 1 for an n
 * of 0. In C such an array would overflow the stack. */
UF_INLINE bool uf_has_wrapped(int64_t in_c, int64_t checked)
{
    return in_c > INT32_MAX && in_c - INT32_MAX > checked;
}

/* The length of a local array: the greater of its values in C's own types and in checked
 * arithmetic. One that has wrapped is taken for an array that the function never gets to. */
UF_INLINE int64_t uf_local_length(int64_t in_c, int64_t checked)
{
    return uf_has_wrapped(in_c, checked) || checked > in_c ? checked : in_c;
}

/* The same where the function is sure to get to it. One that has wrapped is then too large. */
UF_INLINE int64_t uf_reached_length(int64_t in_c, int64_t checked)
{
    return uf_has_wrapped(in_c, checked) ? INT64_MAX : uf_local_length(in_c, checked);
}

/* The checked value of an unsigned step that may bring a number back into range, as the shift in
 * `n * HUGE >> 60` does. An overflow on the way there is what the function means. */
#define uf_reduced(in_c, checked)                            \
    __extension__({                                          \
        bool uf_fits = true, *fits = &uf_fits;               \
        int64_t uf_checked = (checked), uf_in_c = (in_c);    \
        *fits &&uf_checked < uf_in_c ? uf_checked : uf_in_c; \
    })

/* The checked value of a length that goes through uf_short_length: too large, if that would cut it
 * short although it has not wrapped. */
UF_INLINE int64_t uf_only_short(int64_t in_c, int64_t checked)
{
    return in_c > INT32_MAX && !uf_has_wrapped(in_c, checked) ? INT64_MAX : checked;
}

/* `total`, and what uf_take takes for so many items. An array whose length would be negative is one
 * that the function never gets to. */
UF_INLINE int64_t uf_room(int64_t total, int64_t count, int64_t size, int64_t alignment, bool *fits)
{
    int64_t bytes = uf_checked_multiply(count > 0 ? count : 0, size, fits);
    return uf_checked_add(total, uf_checked_add(bytes, alignment + 7, fits), fits) & -8;
}

#endif

/* An unsigned 32-bit length, or 0 if it has wrapped around. The function may declare such an array,
 * but has no element of it to use. */
UF_INLINE int64_t uf_short_length(int64_t length)
{
    return length > INT32_MAX ? 0 : length;
}

/* Where a local array starts. `scratch` is a multiple of 8, and `alignment` is 0 if that is enough.
 */
UF_INLINE char *uf_aligned(char *scratch, int64_t alignment)
{
    return scratch + (alignment ? -(uintptr_t)scratch & (uintptr_t)(alignment - 1) : 0);
}

/* What is left of the scratch after it. */
UF_INLINE char *uf_beyond(char *start, int64_t count, int64_t size)
{
    bool has_wrapped = count < 0 || count >> 48 != 0; /* no machine has so much memory */

    return start + (((has_wrapped ? 0 : count) * size + 7) & -8);
}

/* Takes a local array off the front of *scratch. */
UF_INLINE void *uf_take(char **scratch, int64_t count, int64_t size, int64_t alignment)
{
    char *start = uf_aligned(*scratch, alignment);

    *scratch = uf_beyond(start, count, size);
    return start;
}

#endif
