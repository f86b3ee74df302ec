/* Everything for one instruction set and one UF_VECTOR_BITS. See ../vectors.h. */

#define UF_VECTOR_OF(type) UF_TYPED(uf_vector, type)
#define UF_DEFINE_VECTOR(type)            \
    typedef UF_C(type) UF_VECTOR_OF(type) \
        __attribute__((vector_size(UF_PART_LANES * sizeof(UF_C(type)))))

UF_DEFINE_VECTOR(int32);
UF_DEFINE_VECTOR(uint32);
UF_DEFINE_VECTOR(float32);
#if UF_VECTOR_BITS == 64
UF_DEFINE_VECTOR(int64);
UF_DEFINE_VECTOR(uint64);
UF_DEFINE_VECTOR(float64);
#endif

#define UF_EACH_OF_PART(l) UF_EACH_OF(l, UF_PART_LANES)

#include "masks.h"

#include "conversions.h"

#define UF_WORD_BITS 32
#include "word.h"

#include "halves.h"
#if UF_VECTOR_BITS == 64
#define UF_WORD_BITS 64
#include "word.h"
#endif

#undef UF_VECTOR_BITS
