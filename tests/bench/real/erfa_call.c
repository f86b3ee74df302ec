/* For erfa_library.py, which would otherwise have to know the runtime's structs. */
#include <stdio.h>
#include <stdlib.h>
#include <ufunc/abi.h>
#include <ufunc/runtime.h>

enum { MAX_OPERANDS = 32 };

void call_ours(const uf_ufunc *ufunc, int count, void *operands[])
{
    uf_array views[MAX_OPERANDS], *pointers[MAX_OPERANDS];
    uf_error err;
    int k;

    for (k = 0; k < ufunc->nin + ufunc->nout && k < MAX_OPERANDS; k++) {
        views[k] = uf_view(operands[k], (uf_dtype)ufunc->loops[0].dtypes[k], 1, (int64_t[]){count});
        pointers[k] = views + k;
    }
    if (uf_call(ufunc, pointers, k, &(uf_options){.target = UF_CPU}, &err) != UF_OK) {
        fprintf(stderr, "%s: %s\n", ufunc->name, err.message);
        exit(1);
    }
}
