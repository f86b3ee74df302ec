/* uf_vconvert, between every two types that are not kept in the same kind of vector. C compilers
 * make poor code of those that change the width, so AVX has its own instructions named. */

#define UF_KEPT_IN_int32 uint32
#define UF_KEPT_IN_uint32 uint32
#define UF_KEPT_IN_int64 uint64
#define UF_KEPT_IN_uint64 uint64
#define UF_KEPT_IN_float32 float32
#define UF_KEPT_IN_float64 float64
#define UF_KEPT_IN(type) UF_VECTOR_OF(UF_JOIN(UF_KEPT_IN, type))

#define UF_CONVERSION(to, from, ...)                                                          \
    UF_VECTOR_INLINE UF_KEPT_IN(to) UF_TWICE_TYPED(uf_vconvert, to, from)(UF_KEPT_IN(from) x) \
    {                                                                                         \
        return (UF_KEPT_IN(to))(__VA_ARGS__);                                                 \
    }

/* gcc would cancel a conversion that rounds against the one back: see uf_whole in ../arith.h. */
#ifdef __clang__
#define UF_AS_CONVERTED(value) (value)
#else
#define UF_AS_CONVERTED(value)         \
    __extension__({                    \
        __auto_type uf_kept = (value); \
        UF_OPAQUE(uf_kept, uf_kept);   \
        uf_kept;                       \
    })
#endif
#define UF_PORTABLE_CONVERSION(to, from) \
    UF_CONVERSION(                       \
        to, from,                        \
        UF_AS_CONVERTED(__builtin_convertvector((UF_VECTOR_OF(from))x, UF_VECTOR_OF(to))))

#if UF_IS_AVX512 && UF_VECTOR_BITS == 32
UF_CONVERSION(float32, int32, _mm512_cvtepi32_ps((__m512i)x))
UF_CONVERSION(float32, uint32, _mm512_cvtepu32_ps((__m512i)x))
UF_CONVERSION(int32, float32, _mm512_cvttps_epi32(x))
UF_CONVERSION(uint32, float32, _mm512_cvttps_epu32(x))
#else
UF_PORTABLE_CONVERSION(float32, int32)
UF_PORTABLE_CONVERSION(float32, uint32)
UF_PORTABLE_CONVERSION(int32, float32)
UF_PORTABLE_CONVERSION(uint32, float32)
#endif

#if UF_VECTOR_BITS == 64

#if UF_IS_AVX512
UF_CONVERSION(uint32, uint64, _mm512_cvtepi64_epi32((__m512i)x))
UF_CONVERSION(uint64, int32, _mm512_cvtepi32_epi64((__m256i)x))
UF_CONVERSION(uint64, uint32, _mm512_cvtepu32_epi64((__m256i)x))
UF_CONVERSION(float64, float32, _mm512_cvtps_pd(x))
UF_CONVERSION(float32, float64, _mm512_cvtpd_ps(x))
UF_CONVERSION(float64, int32, _mm512_cvtepi32_pd((__m256i)x))
UF_CONVERSION(int32, float64, _mm512_cvttpd_epi32(x))
#elif UF_IS_AVX2
UF_CONVERSION(uint32, uint64,
              _mm_shuffle_ps((__m128)uf_half(x, 0), (__m128)uf_half(x, 1), _MM_SHUFFLE(2, 0, 2, 0)))
UF_CONVERSION(uint64, int32, _mm256_cvtepi32_epi64((__m128i)x))
UF_CONVERSION(uint64, uint32, _mm256_cvtepu32_epi64((__m128i)x))
UF_CONVERSION(float64, float32, _mm256_cvtps_pd(x))
UF_CONVERSION(float32, float64, _mm256_cvtpd_ps(x))
UF_CONVERSION(float64, int32, _mm256_cvtepi32_pd((__m128i)x))
UF_CONVERSION(int32, float64, _mm256_cvttpd_epi32(x))
#else
UF_PORTABLE_CONVERSION(uint32, uint64)
UF_PORTABLE_CONVERSION(uint64, int32)
UF_PORTABLE_CONVERSION(uint64, uint32)
UF_PORTABLE_CONVERSION(float64, float32)
UF_PORTABLE_CONVERSION(float32, float64)
UF_PORTABLE_CONVERSION(float64, int32)
UF_PORTABLE_CONVERSION(int32, float64)
#endif

UF_CONVERSION(int32, uint64, uf_vconvert(uint32, uint64, x))
UF_CONVERSION(int32, int64, uf_vconvert(uint32, uint64, x))
UF_CONVERSION(uint32, int64, uf_vconvert(uint32, uint64, x))
UF_CONVERSION(int64, int32, uf_vconvert(uint64, int32, x))
UF_CONVERSION(int64, uint32, uf_vconvert(uint64, uint32, x))

#if UF_IS_AVX512
UF_CONVERSION(float64, uint32, _mm512_cvtepu32_pd((__m256i)x))
UF_CONVERSION(float64, int64, _mm512_cvtepi64_pd((__m512i)x))
UF_CONVERSION(float64, uint64, _mm512_cvtepu64_pd((__m512i)x))
UF_CONVERSION(float32, int64, _mm512_cvtepi64_ps((__m512i)x))
UF_CONVERSION(float32, uint64, _mm512_cvtepu64_ps((__m512i)x))
UF_CONVERSION(uint32, float64, _mm512_cvttpd_epu32(x))
UF_CONVERSION(int64, float64, _mm512_cvttpd_epi64(x))
UF_CONVERSION(uint64, float64, _mm512_cvttpd_epu64(x))
UF_CONVERSION(int64, float32, _mm512_cvttps_epi64(x))
UF_CONVERSION(uint64, float32, _mm512_cvttps_epu64(x))
#else
#if UF_IS_AVX2 && !defined UF_FP_FAST
/* AVX2 converts only an int32. The halves of a wider integer are exact, and their sum rounds once.
 */
UF_VECTOR_INLINE uf_vfloat64 UF_TWICE_TYPED(uf_vconvert, float64, uint32)(uf_vuint32 x)
{
    uf_vfloat64 value = uf_vconvert(float64, int32, x);

    return value + _mm256_blendv_pd((uf_vfloat64){0}, (uf_vfloat64){0} + 0x1p32, value);
}
#define UF_FROM_HALVES(high_type)                                                     \
    (uf_vconvert(float64, high_type, uf_vconvert(uint32, uint64, x >> 32)) * 0x1p32 + \
     uf_vconvert(float64, uint32, uf_vconvert(uint32, uint64, x)))
UF_CONVERSION(float64, int64, UF_FROM_HALVES(int32))
UF_CONVERSION(float64, uint64, UF_FROM_HALVES(uint32))
#else
UF_PORTABLE_CONVERSION(float64, uint32)
UF_PORTABLE_CONVERSION(float64, int64)
UF_PORTABLE_CONVERSION(float64, uint64)
#endif
UF_PORTABLE_CONVERSION(float32, int64)
UF_PORTABLE_CONVERSION(float32, uint64)
UF_PORTABLE_CONVERSION(uint32, float64)
UF_PORTABLE_CONVERSION(int64, float64)
UF_PORTABLE_CONVERSION(uint64, float64)
UF_PORTABLE_CONVERSION(int64, float32)
UF_PORTABLE_CONVERSION(uint64, float32)
#endif

#endif
