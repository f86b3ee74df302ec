/* Our math functions for one instruction set. See ../inline_math.h. */

#define UF_VECTOR_BITS 64
#define UF_TYPE float64
#define UF_WORD uint64
#define UF_SIGNED int64
#define UF_LIBC(name) name
#define UF_BY_TYPE(for_float, for_double) (for_double)
#include "functions.h"

#define UF_VECTOR_BITS 32
#define UF_TYPE float32
#define UF_WORD uint32
#define UF_SIGNED int32
#define UF_LIBC(name) name##f
#define UF_BY_TYPE(for_float, for_double) (for_float)
#include "functions.h"

#undef UF_VECTOR_ISA
