/* The back ends that are part of libufunc.
 *
 * They cannot register themselves as cuda does. A static link leaves out an object that nothing
 * refers to, constructor and all. A library built for cuda refers to its back end, but a program
 * may use cudasim's memory with no library built for that, and with no flag but libufunc.a. So the
 * table that memory/place.c reads is defined here, above the back ends, and brings them into the
 * link. */
#include "memory/backend.h"

extern const uf_backend uf_cudasim_backend;

const uf_backend *_Atomic uf_backends[UF_TARGET_COUNT] = {
    [UF_CUDASIM] = &uf_cudasim_backend,
};
