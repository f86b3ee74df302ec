/* The words in which vectorised code is written. Their meaning depends on three macros, which that
 * code defines around each copy of itself:
 *
 *     UF_VECTOR_ISA     base (SSE2 or NEON), avx2 or avx512
 *     UF_VECTOR_BITS    32 or 64: the numbers that fill a register
 *     UF_VECTOR_PARTS   how many registers a variable has, unless that gives over UF_LANES lanes
 *
 * All the parts of one copy have the same number of lanes. So with 64 bits a float takes half of a
 * register, and with 32 a double takes two, each of which is worked on as with 64. Integers are
 * kept in unsigned vectors, of 32 bits at least. An operation whose result depends on the sign says
 * which type it means: uf_vless(int32, a, b). */
#ifndef UFUNC_SUPPORT_VECTORS_H
#define UFUNC_SUPPORT_VECTORS_H

#include "divisor.h"
#include "half.h"
#include "normal.h"
#include "released/fetching.h"
#include "vectors/pauses.h"

/* A function that has no arithmetic of its own takes gcc's flags for that from what is inlined in
 * it. So none of these may have the flags of --fp=fast: see vector_math.h. */
#if defined UF_FP_FAST && !defined __clang__
#pragma GCC push_options
#pragma GCC optimize("no-unsafe-math-optimizations")
#endif

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Names are put together in one step where they can be, since every build expands thousands. */
#define UF_JOIN(a, b) UF_PASTE_2(a, b)
#define UF_JOIN_3(a, b, c) UF_PASTE_3(a, b, c)
#define UF_JOIN_4(a, b, c, d) UF_PASTE_4(a, b, c, d)
#define UF_PASTE_2(a, b) a##_##b
#define UF_PASTE_3(a, b, c) a##_##b##_##c
#define UF_PASTE_4(a, b, c, d) a##_##b##_##c##_##d

/* A name, for this instruction set and these bits; for one type in them; for the bits that a type
 * has by itself; and for this copy. */
#define UF_SHAPED(name) UF_JOIN_3(name, UF_VECTOR_ISA, UF_VECTOR_BITS)
#define UF_TYPED(name, type) UF_JOIN_4(name, type, UF_VECTOR_ISA, UF_VECTOR_BITS)
#define UF_NATIVE(name, isa, type) UF_JOIN_3(name, isa, UF_JOIN(UF_BITS_OF, type))
#define UF_BITS_OF_float32 32
#define UF_BITS_OF_float64 64
#define UF_TWICE_TYPED(name, type, other) UF_TYPED(UF_JOIN(name, type), other)
#define UF_COPY(name) UF_JOIN_4(name, UF_VECTOR_BITS, UF_VECTOR_PARTS, UF_VECTOR_ISA)

/* What has a 64-bit type in it is for 64 bits, whatever UF_VECTOR_BITS is. */
#define UF_WIDE(name) UF_JOIN_3(name, UF_VECTOR_ISA, 64)
#define UF_FOR_TYPE(name, type) \
    UF_JOIN_4(name, type, UF_VECTOR_ISA, UF_BITS_WITH_##type(UF_VECTOR_BITS))
#define UF_FOR_TYPES(name, type, other)            \
    UF_JOIN_4(name##_##type, other, UF_VECTOR_ISA, \
              UF_BITS_WITH_##type(UF_BITS_WITH_##other(UF_VECTOR_BITS)))
#define UF_BITS_WITH_int8(bits) bits
#define UF_BITS_WITH_uint8(bits) bits
#define UF_BITS_WITH_int16(bits) bits
#define UF_BITS_WITH_uint16(bits) bits
#define UF_BITS_WITH_int32(bits) bits
#define UF_BITS_WITH_uint32(bits) bits
#define UF_BITS_WITH_float32(bits) bits
#define UF_BITS_WITH_int64(bits) 64
#define UF_BITS_WITH_uint64(bits) 64
#define UF_BITS_WITH_float64(bits) 64

/* The copy of a function for an instruction set that is chosen at run time. */
#ifdef __x86_64__
#define UF_FOR_ISA(isa, name) \
    ((isa) == UF_ISA_AVX512 ? name##_avx512 : (isa) == UF_ISA_AVX2 ? name##_avx2 : name##_base)
#else
#define UF_FOR_ISA(isa, name) ((void)(isa), name##_base)
#endif

#define UF_VECTOR_TARGET UF_JOIN(UF_TARGET, UF_VECTOR_ISA)
#define UF_VECTOR_INLINE UF_INLINE UF_VECTOR_TARGET
#define UF_VECTOR_HELPER UF_FUNCTION UF_VECTOR_TARGET
#define UF_VECTOR_OUTLINE UF_OUTLINE UF_VECTOR_TARGET

#define UF_BYTES_OF_base 16
#define UF_BYTES_OF_avx2 32
#define UF_BYTES_OF_avx512 64
#define UF_REGISTER_BYTES UF_JOIN(UF_BYTES_OF, UF_VECTOR_ISA)
#ifdef __x86_64__
#define UF_IS_SSE2 (UF_REGISTER_BYTES == 16)
#else
#define UF_IS_SSE2 0
#endif
#define UF_PART_LANES (UF_REGISTER_BYTES * 8 / UF_VECTOR_BITS)
#define UF_PARTS \
    (UF_VECTOR_PARTS * UF_PART_LANES < UF_LANES ? UF_VECTOR_PARTS : UF_LANES / UF_PART_LANES)
#define UF_WIDTH (UF_PARTS * UF_PART_LANES)

/* clang takes many minutes to unroll the checks of its sanitizers. */
#ifdef __clang__
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define UF_UNROLLED _Pragma("nounroll")
#else
#define UF_UNROLLED _Pragma("unroll")
#endif
#else
#define UF_UNROLLED _Pragma("GCC unroll 16")
#endif
#define UF_EACH_OF(p, count) \
    UF_UNROLLED              \
    for (int p = 0; p < (count); p++)
#define UF_EACH_PART(p) UF_EACH_OF(p, UF_PARTS)

/* Over the lanes whose bits are set; that are on in an array of masks; and over all. */
#define UF_EACH_BIT(l, bits)                                                       \
    for (uint32_t uf_left = (bits), l; uf_left && (l = __builtin_ctz(uf_left), 1); \
         uf_left &= uf_left - 1)
#define UF_EACH_RUNNING(l, on) UF_EACH_BIT(l, UF_SHAPED(uf_vall_bits)(on, UF_PARTS))
#define UF_EVERY_LANE(l) _Pragma("GCC unroll 1") for (int l = 0; l < UF_WIDTH; l++)

/* The vector that holds each type. */
#define uf_vmask UF_SHAPED(uf_vector_mask)
#define uf_vuint32 UF_SHAPED(uf_vector_uint32)
#define uf_vuint64 UF_WIDE(uf_vector_uint64)
#define uf_vfloat32 UF_SHAPED(uf_vector_float32)
#define uf_vfloat64 UF_WIDE(uf_vector_float64)

/* Lane `l` of an array of parts. */
#define uf_lane(type, parts, l) (((UF_C(type) *)(parts))[l])

/* Scalars */

#define uf_at(pointer, bytes) ((char *)(pointer) + (int64_t)(bytes))

/* Masks, which also take & | ^ and ~ */

#define uf_vmask_of(truth) UF_SHAPED(uf_vmask_of)(truth)
#define uf_vany(parts) UF_SHAPED(uf_vany_of)(parts, UF_PARTS)
#define uf_vselect_mask(on, a, b) UF_SHAPED(uf_vselect_mask)(on, a, b)

/* Numbers, which also take C's operators, but for comparisons and division of integers */

/* Between a register of narrow numbers, and the halves that go with two of wide ones */
#define uf_vhalf(type, x, half) ((UF_WIDE(uf_vector_##type))uf_half(x, half))
#define uf_vjoined(type, low, high) ((uf_v##type)uf_joined(low, high))
#define uf_vhalf_mask(on, half) UF_JOIN(uf_half_of_mask, UF_VECTOR_ISA)(on, half)
#define uf_vjoined_mask(low, high) UF_JOIN(uf_join_masks, UF_VECTOR_ISA)(low, high)

#define uf_vsplat(type, x) UF_FOR_TYPE(uf_vsplat, type)(x)
#define uf_vcount(type, first, stride, p) UF_FOR_TYPE(uf_vcount, type)(first, stride, p)
#define uf_vconvert(to, from, x) UF_FOR_TYPES(uf_vconvert, to, from)(x)
#define uf_vselect(type, on, a, b) UF_FOR_TYPE(uf_vselect, type)(on, a, b)
#define uf_vequal(type, a, b) UF_FOR_TYPE(uf_vequal, type)(a, b)
#define uf_vnot_equal(type, a, b) UF_FOR_TYPE(uf_vnot_equal, type)(a, b)
#define uf_vless(type, a, b) UF_FOR_TYPE(uf_vless, type)(a, b)
#define uf_vat_most(type, a, b) UF_FOR_TYPE(uf_vat_most, type)(a, b)

#define uf_vshift_right(type, a, n) UF_FOR_TYPE(uf_vshift_right, type)(a, n)
#define uf_vdiv(type, a, b, on) UF_FOR_TYPE(uf_vdiv, type)(a, b, on)
#define uf_vmod(type, a, b, on) UF_FOR_TYPE(uf_vmod, type)(a, b, on)
#define uf_vdiv_constant(type, a, b) UF_FOR_TYPE(uf_vdiv_constant, type)(a, b)
#define uf_vmod_constant(type, a, b) UF_FOR_TYPE(uf_vmod_constant, type)(a, b)
#define uf_vdiv_by(type, a, by, k) UF_FOR_TYPE(uf_vdiv_by, type)(a, (const uf_divisor *)(by) + (k))
#define uf_vmod_by(type, a, by, k) UF_FOR_TYPE(uf_vmod_by, type)(a, (const uf_divisor *)(by) + (k))
#define uf_vabs(type, a) UF_FOR_TYPE(uf_vabs, type)(a)
#define uf_vpopcount(type, a) UF_FOR_TYPE(uf_vpopcount, type)(a)
#define uf_vclz(type, a) UF_FOR_TYPE(uf_vclz, type)(a)
#define uf_vctz(type, a) UF_FOR_TYPE(uf_vctz, type)(a)
#define uf_vbswap(type, a) UF_FOR_TYPE(uf_vbswap, type)(a)

#define uf_vfabs(type, x) UF_FOR_TYPE(uf_vfabs, type)(x)
#define uf_vcopysign(type, x, y) UF_FOR_TYPE(uf_vcopysign, type)(x, y)
#define uf_vsqrt(type, x) UF_FOR_TYPE(uf_vsqrt, type)(x)
#define uf_vfloor(type, x) UF_FOR_TYPE(uf_vfloor, type)(x)
#define uf_vceil(type, x) UF_FOR_TYPE(uf_vceil, type)(x)
#define uf_vtrunc(type, x) UF_FOR_TYPE(uf_vtrunc, type)(x)
#define uf_vrint(type, x) UF_FOR_TYPE(uf_vrint, type)(x)
#define uf_vround(type, x) UF_FOR_TYPE(uf_vround, type)(x)
#define uf_vfma(type, x, y, z) UF_FOR_TYPE(uf_vfma, type)(x, y, z)
#define uf_vlesser(type, x, y) UF_FOR_TYPE(uf_vlesser, type)(x, y)
#define uf_vgreater(type, x, y) UF_FOR_TYPE(uf_vgreater, type)(x, y)
#define uf_vfmin(type, x, y) UF_FOR_TYPE(uf_vfmin, type)(x, y)
#define uf_vfmax(type, x, y) UF_FOR_TYPE(uf_vfmax, type)(x, y)
#define uf_vfdim(type, x, y) UF_FOR_TYPE(uf_vfdim, type)(x, y)
#define uf_vldexp(type, x, n) UF_FOR_TYPE(uf_vldexp, type)(x, n)
#define uf_vpow(type, x, y) UF_FOR_TYPE(uf_vpow, type)(x, y)

#define uf_vfrom_float16(type, x) UF_FOR_TYPE(uf_vfrom_float16, type)(x)
#define uf_vto_float16(type, x) UF_FOR_TYPE(uf_vto_float16, type)(x)
#define uf_vfrom_bfloat16(type, x) UF_FOR_TYPE(uf_vfrom_bfloat16, type)(x)
#define uf_vto_bfloat16(type, x) UF_FOR_TYPE(uf_vto_bfloat16, type)(x)

/* Memory. `at` is the address of the first lane of the first part. */

#define uf_vload(type, at, p) UF_FOR_TYPE(uf_vload, type)((const char *)(at), p)
#define uf_vload_some(type, at, p, on) UF_FOR_TYPE(uf_vload_some, type)((const char *)(at), p, on)
#define uf_vload_every(type, at, p, stride) \
    UF_FOR_TYPE(uf_vload_every, type)((const char *)(at), p, stride)
#define uf_vlook_up(type, table, length, index, on) \
    UF_FOR_TYPE(uf_vlook_up, type)((const char *)(table), length, index, on)
#define uf_vgather(type, index_type, at, index, unit, on) \
    UF_FOR_TYPES(uf_vgather, type, index_type)((const char *)(at), index, unit, on)
#define uf_vstore(type, at, p, x) UF_FOR_TYPE(uf_vstore, type)((char *)(at), p, x)
#define uf_vstore_all(type, at, parts) \
    UF_SHAPED(uf_vstore_all)((char *)(at), parts, UF_PARTS, sizeof(UF_C(type)))
#define uf_vstore_truths(at, parts) UF_SHAPED(uf_vstore_truths)((char *)(at), parts, UF_PARTS)
#define uf_vstore_pairs(type, at, p, even, odd) \
    UF_FOR_TYPE(uf_vstore_pairs, type)((char *)(at), p, even, odd)
#define uf_vstore_some(type, at, p, on, x) UF_FOR_TYPE(uf_vstore_some, type)((char *)(at), p, on, x)
#define uf_vstore_every(type, at, p, stride, x) \
    UF_FOR_TYPE(uf_vstore_every, type)((char *)(at), p, stride, x)
#define uf_vscatter(type, index_type, at, index, unit, on, x) \
    UF_FOR_TYPES(uf_vscatter, type, index_type)((char *)(at), index, unit, on, x)

/* Keeps the compiler from reasoning about a value, but for what depends on `other`. */
#ifdef __x86_64__
#define UF_VECTOR_REGISTER "v"
#else
#define UF_VECTOR_REGISTER "w"
#endif
#define UF_OPAQUE(x, other) __asm__("" : "+" UF_VECTOR_REGISTER(x) : UF_VECTOR_REGISTER(other))

#define UF_VECTOR_ISA base
#include "vectors/isa.h"
#ifdef __x86_64__
#define UF_VECTOR_ISA avx2
#include "vectors/isa.h"
#define UF_VECTOR_ISA avx512
#include "vectors/isa.h"
#endif

#if defined UF_FP_FAST && !defined __clang__
#pragma GCC pop_options
#endif

#endif
