/* Everything for the three types of UF_WORD_BITS bits, in one shape. See ../vectors.h. */

#define UF_WORD_BYTES (UF_WORD_BITS / 8)
#define UF_IS_HALF (UF_WORD_BITS < UF_VECTOR_BITS)

/* UF_PS(sqrt) is _mm256_sqrt_ps, or its like for this size and type. */
#if UF_WORD_BITS == 32
#define UF_INT int32
#define UF_UINT uint32
#define UF_FLOAT float32
#define UF_LIBC(name) name##f
#define UF_PS(name) UF_JOIN(UF_MM(name), ps)
#define UF_EPI(name) UF_JOIN(UF_MM(name), epi32)
#define UF_EPU(name) UF_JOIN(UF_MM(name), epu32)
#else
#define UF_INT int64
#define UF_UINT uint64
#define UF_FLOAT float64
#define UF_LIBC(name) name
#define UF_PS(name) UF_JOIN(UF_MM(name), pd)
#define UF_EPI(name) UF_JOIN(UF_MM(name), epi64)
#define UF_EPU(name) UF_JOIN(UF_MM(name), epu64)
#endif
#if UF_PART_LANES * UF_WORD_BYTES == 64
#define UF_MM(name) _mm512_##name
#elif UF_PART_LANES * UF_WORD_BYTES == 32
#define UF_MM(name) _mm256_##name
#else
#define UF_MM(name) _mm_##name
#endif

#define uf_words UF_VECTOR_OF(UF_UINT)
#define uf_ints UF_VECTOR_OF(UF_INT)
#define uf_reals UF_VECTOR_OF(UF_FLOAT)

/* The same bits, as Intel's functions for integers take them. */
#define uf_raw UF_TYPED(uf_vector_raw, UF_UINT)
typedef long long uf_raw __attribute__((vector_size(sizeof(uf_words))));

#include "choices.h"

#include "reals.h"

#include "integers.h"

#include "memory.h"

#undef UF_WORD_BITS
#undef UF_INT
#undef UF_UINT
#undef UF_FLOAT
#undef UF_LIBC
#undef UF_PS
#undef UF_EPI
#undef UF_EPU
#undef UF_MM
