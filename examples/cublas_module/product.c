/* Ordinary C, for the ordinary C compiler. */
#include "product.h"

#include <cublas_v2.h>

static void *pointer(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): Python has only the number */
}

int queue_product(uintptr_t a, uintptr_t b, uintptr_t c, int m, int k, int n, uintptr_t stream)
{
    static cublasHandle_t blas; /* slow to make, so it is kept */
    const float one = 1, zero = 0;
    cublasStatus_t status = blas ? CUBLAS_STATUS_SUCCESS : cublasCreate(&blas);

    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSetStream(blas, pointer(stream));

    /* cuBLAS reads by columns, so it sees each matrix transposed, and c.T is b.T @ a.T. */
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, pointer(b), n,
                             pointer(a), k, &zero, pointer(c), n);
    return (int)status;
}
