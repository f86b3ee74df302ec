/* What goes around a vector form of pow, for one type. See ../inline_math.h.
 *
 * Those forms leave a negative base to scalar code. With a whole exponent it has a power all the
 * same, which is that of its size but for the sign. And the exponents that uf_vpow has formulas for
 * get those, whether they are literals or not. */

/* Whether `y` is a multiple of `step`, which is a power of two. */
UF_VECTOR_INLINE uf_vmask UF_F(uf_is_multiple)(uf_real y, uf_scalar step)
{
    uf_scalar rounder = step * UF_BY_TYPE(0x1p23f, 0x1p52);
    uf_real size = UF_ABS(y);

    return UF_EQUAL((size + rounder) - rounder, size) | UF_AT_MOST(rounder, size);
}

UF_VECTOR_INLINE uf_vmask UF_F(uf_is_short_power)(uf_real y)
{
    return UF_F(uf_is_multiple)(y, 0.5f) & UF_AT_MOST(-2, y) & UF_AT_MOST(y, 5) &
           (UF_AT_MOST(y, 2) | UF_F(uf_is_multiple)(y, 1));
}

/* A quick test that is true wherever some lane needs more than the vector form. A short exponent
 * has only three significant bits. */
UF_VECTOR_INLINE bool UF_SHAPED(uf_may_be_special_power)(const uf_real x[], const uf_real y[],
                                                         int parts)
{
    uf_vmask may_be[UF_MOST_PARTS];

    UF_EACH(p)
        may_be[p] = uf_vequal(UF_WORD, UF_BITS(y[p]) << UF_BY_TYPE(11, 14), (uf_word){0}) |
                    UF_LESS(x[p], 0);
    return UF_SHAPED(uf_vany_of)(may_be, parts);
}

/* Returns what kinds of lane there are, and gives the bases for the vector form. */
UF_VECTOR_INLINE int UF_SHAPED(uf_start_power)(uf_real bases[], const uf_real x[],
                                               const uf_real y[], int parts)
{
    uf_vmask any_short = uf_vmask_of(false), any_long = any_short, any_negative = any_short;

    UF_EACH(p) {
        uf_vmask is_short = UF_F(uf_is_short_power)(y[p]);
        uf_vmask is_turned = UF_LESS(x[p], 0) & UF_F(uf_is_multiple)(y[p], 1);
        bases[p] = UF_PICK(is_short, 0.5f, UF_PICK(is_turned, -x[p], x[p]));
        any_short |= is_short;
        any_long |= ~is_short;
        any_negative |= is_turned & ~is_short;
    }
    return (uf_vbits(any_long) ? UF_HAS_LONG_POWERS : 0) |
           (uf_vbits(any_negative) ? UF_HAS_NEGATIVE_BASES : 0) |
           (uf_vbits(any_short) ? UF_HAS_SHORT_POWERS : 0);
}

/* Does it all where the lanes share a short exponent, as they do if that is a scalar operand. */
UF_VECTOR_INLINE bool UF_SHAPED(uf_try_one_power)(uf_real result[], const uf_real x[],
                                                  const uf_real y[], int parts)
{
    uf_scalar exponent = y[0][0];
    uf_vmask differs[UF_MOST_PARTS];

    UF_EACH(p)
        differs[p] = uf_vnot_equal(UF_TYPE, y[p], UF_V(exponent));
    if (UF_SHAPED(uf_vany_of)(differs, parts) || !uf_vbits(UF_F(uf_is_short_power)(y[0])))
        return false;
    UF_EACH(p)
        result[p] = uf_vpow(UF_TYPE, x[p], exponent);
    return true;
}

UF_VECTOR_INLINE void UF_SHAPED(uf_finish_power)(uf_real result[], const uf_real x[],
                                                 const uf_real y[], int parts, int cases)
{
    for (int p = 0; p < parts; p++) {
        uf_real power = cases & UF_HAS_LONG_POWERS ? result[p] : x[p];
        if (cases & UF_HAS_NEGATIVE_BASES) {
            uf_vmask is_odd = UF_F(uf_is_multiple)(y[p], 1) & ~UF_F(uf_is_multiple)(y[p], 2);
            power = UF_PICK(UF_LESS(x[p], 0) & is_odd, -power, power);
        }
        for (uint32_t left = uf_vbits(UF_F(uf_is_short_power)(y[p])); left;) {
            uf_scalar exponent = uf_lane(UF_TYPE, y + p, __builtin_ctz(left));
            uf_vmask has_it = UF_EQUAL(y[p], exponent);
            power = UF_PICK(has_it, uf_vpow(UF_TYPE, x[p], exponent), power);
            left &= ~uf_vbits(has_it);
        }
        result[p] = power;
    }
}
