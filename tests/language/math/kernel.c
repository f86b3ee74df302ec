#include "functions.h"

#include <math.h>
#include <ufunc.h>

#define IF_CHOSEN(name, function, ...) \
    if (which == FUNCTION_##name)      \
        result = _Generic(x, float : function##f, default : function)(__VA_ARGS__);

UF_VECTORIZE(types = (float32, float64))
uf_t evaluate(uf_t x, uf_t y, int which)
{
    uf_t result = 0;

    EACH_FUNCTION(IF_CHOSEN)
    return result;
}
