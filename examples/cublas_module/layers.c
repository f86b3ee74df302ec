#include "product.h"

#include <math.h>
#include <ufunc.h>

/** The second half of a layer, after its product. */
UF_VECTORIZE()
float activate(float x, float bias)
{
    return tanhf(x + bias);
}

/* A function with no source is allowed on the cpu target, where its calls are made one at a time.
 * With `status`, a failure in cuBLAS raises a ValueError that has its code. */

/** Queues c = a @ b with cuBLAS, given the device addresses of float32 matrices in C order. */
UF_VECTORIZE(name = sgemm, targets = (cpu), status)
int queue_product(uintptr_t a, uintptr_t b, uintptr_t c, int m, int k, int n, uintptr_t queue);
