/* Everything for one instruction set, which is UF_VECTOR_ISA. See ../vectors.h. */

#define UF_IS_AVX512 (UF_REGISTER_BYTES == 64)
#define UF_IS_AVX2 (UF_REGISTER_BYTES == 32)
#define UF_IS_AVX (UF_REGISTER_BYTES > 16)

/* A whole register of bits, and its halves. */
#define uf_whole_register UF_JOIN(uf_register, UF_VECTOR_ISA)
#define uf_half_register UF_JOIN(uf_half_of_register, UF_VECTOR_ISA)
#define uf_half(whole, which) UF_JOIN(uf_half_of, UF_VECTOR_ISA)((uf_whole_register)(whole), which)
#define uf_joined(low, high) \
    UF_JOIN(uf_join_halves, UF_VECTOR_ISA)((uf_half_register)(low), (uf_half_register)(high))

typedef long long uf_whole_register __attribute__((vector_size(UF_REGISTER_BYTES)));
typedef long long uf_half_register __attribute__((vector_size(UF_REGISTER_BYTES / 2)));

UF_VECTOR_INLINE uf_half_register UF_JOIN(uf_half_of, UF_VECTOR_ISA)(uf_whole_register x, int which)
{
#if UF_IS_AVX512
    return which ? _mm512_extracti64x4_epi64(x, 1) : _mm512_castsi512_si256(x);
#elif UF_IS_AVX2
    return which ? _mm256_extracti128_si256(x, 1) : _mm256_castsi256_si128(x);
#else
    return (uf_half_register){x[which]};
#endif
}

UF_VECTOR_INLINE uf_whole_register UF_JOIN(uf_join_halves, UF_VECTOR_ISA)(uf_half_register low,
                                                                          uf_half_register high)
{
#if UF_IS_AVX512
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#elif UF_IS_AVX2
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
#else
    return (uf_whole_register){low[0], high[0]};
#endif
}

/* The narrow shape does some of its work on halves, in the wide one. */
#define UF_VECTOR_BITS 64
#include "shape.h"
#define UF_VECTOR_BITS 32
#include "shape.h"

#undef UF_VECTOR_ISA
