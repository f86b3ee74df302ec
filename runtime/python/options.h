/* The keywords of a call, and the runtime's options that they stand for. */
#ifndef UF_PYTHON_OPTIONS_H
#define UF_PYTHON_OPTIONS_H

#include "python/binding.h"

#include <ufunc/abi_cores.h>

typedef enum py_key {
    KEY_OUT,
    KEY_WHERE,
    KEY_DTYPE,
    KEY_SIGNATURE,
    KEY_CASTING,
    KEY_ORDER,
    KEY_SUBOK,
    KEY_AXES,
    KEY_AXIS,
    KEY_KEEPDIMS,
    KEY_INITIAL,
    KEY_TARGET, /* from here they are ours, and not NumPy's */
    KEY_THREADS,
    KEY_DEVICE,
    KEY_STREAM,
    KEY_HEAP,
    KEY_COUNT
} py_key;

/* Their values, borrowed; NULL for one that was not given. */
typedef struct py_keywords {
    PyObject *of[KEY_COUNT];
    PyObject *sizes[UF_MAX_SIZES]; /* one for each of py_definition.sizes; the rest are unset */
} py_keywords;

/* For those to which None means the default. */
static inline bool py_is_given(const py_keywords *given, py_key key)
{
    return given->of[key] && given->of[key] != Py_None;
}

typedef struct py_options {
    uf_options core;
    uf_dtype loop_dtypes[UF_MAX_OPERANDS]; /* what `core` may point to */
    bool has_device, has_stream;           /* they were given, even if as 0 */
    bool keeps_subclass;
} py_options;

/* Their names, interned. */
extern PyObject *py_key_names[KEY_COUNT];

int py_intern_keys(void);

/* The position of `name` among interned `names`, or -1. */
int py_find_name(PyObject *name, PyObject *const names[], int count);

/* Reads all but the operands, the signature, the axes and the sizes. The reserved fields must be
 * zero. */
int py_read_options(const char *who, const py_keywords *given, py_options *options);

/* A stream's number in DLPack and __cuda_array_interface__, and back. We call the legacy default
 * stream NULL, and they call it 1. */
static inline long long py_stream_number(const void *stream)
{
    return stream ? (long long)(intptr_t)stream : 1;
}

static inline void *py_plain_stream(void *stream)
{
    return (intptr_t)stream == 1 ? NULL : stream;
}

/* Reads a stream's number, or the stream object of a GPU library. */
int py_read_stream(const char *who, PyObject *given, void **stream);

#endif
