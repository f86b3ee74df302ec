#ifndef PRODUCT_H
#define PRODUCT_H

#include <stdint.h>

/* Queues c = a @ b on a CUDA stream, for float32 matrices in C order at these device addresses.
 * Their shapes are (m,k), (k,n) and (m,n). Returns a cublasStatus_t. It is not thread-safe. */
int queue_product(uintptr_t a, uintptr_t b, uintptr_t c, int m, int k, int n, uintptr_t stream);

#endif
