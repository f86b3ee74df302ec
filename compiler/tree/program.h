/* What the user asked for: ufuncs, their loops, and the code that those reach. */
#ifndef TREE_PROGRAM_H
#define TREE_PROGRAM_H

#include "tree/schedule.h"
#include "tree/target.h"

#include <ufunc/abi_cores.h>

typedef enum FloatMode { FP_PRECISE, FP_FMA, FP_FAST } FloatMode;

typedef enum StatusRule { STATUS_NONE, STATUS_NONZERO, STATUS_NEGATIVE } StatusRule;

/* A parameter that `in`, `out` or `inout` names. */
typedef struct Direction {
    const char *name;
    int role; /* UF_READS, UF_WRITES or both */
    Loc loc;
} Direction;

typedef struct WrittenDimension {
    Node *length;
    bool is_optional;
} WrittenDimension;

typedef LIST(WrittenDimension) WrittenShape;

typedef struct WrittenSignature {
    Loc loc; /* nowhere if there is none */
    LIST(WrittenShape) shapes;
    int inputs;
} WrittenSignature;

typedef struct Annotation {
    Loc loc;
    int end; /* the offset after its closing parenthesis */
    const char *name;
    LIST(uf_dtype) types;
    Loc identity;     /* its expression, */
    int identity_end; /* which ends here */
    bool is_reorderable;
    StatusRule status;
    unsigned targets; /* 0 if it does not say */
    LIST(Direction) directions;
    bool is_generalized; /* UF_GUVECTORIZE */
    WrittenSignature signature;
    bool is_faulty; /* an error has been given for it, so its loops go no further */
} Annotation;

typedef LIST(Annotation *) Annotations;

typedef struct Operand {
    const char *name;
    uf_dtype dtype;
    int role;
    int param; /* its position among the function's parameters; -1 for the return value */
    bool is_pointer;
    bool is_named;      /* by in, out or inout */
    LIST(int) shape;    /* its core dimensions, by their numbers in the signature */
    bool needs_zeroing; /* of a gufunc's output */
    bool needs_tidying; /* of a gufunc's bools: the runtime must make each true one a 1 */
} Operand;

/* In a formula, a size is a variable with a `dimension`. */
typedef struct Dimension {
    const char *name; /* "n", "3" or "m+n-1" */
    int64_t fixed;    /* its constant length, or 0 */
    Node *formula;    /* or how it follows from the others */
    bool is_optional;
    int64_t most; /* that its parameter holds */
} Dimension;

typedef struct Signature {
    LIST(Dimension) dimensions;
    const char *text;
} Signature;

typedef struct SizeParameter {
    const char *name;
    int param, dimension;
} SizeParameter;

/* One function under one binding of uf_t. */
typedef struct Loop {
    Annotation *annotation;
    uf_dtype binding; /* UF_NO_DTYPE without `types` */
    Symbol *function;
    /* The parameters of the annotated declaration. Arrays have not decayed, and their bounds refer
     * to these symbols. */
    Symbols declared;
    LIST(bool) is_generic; /* the result, then each parameter: whether it is uf_t or points to it */
    Symbol *identity;      /* a constant that holds it */
    const char *doc;

    /* Found by the checks */
    unsigned targets;
    LIST(Operand) operands; /* inputs, then outputs */
    int nin;
    unsigned flags;       /* UF_LOOP_... */
    bool may_recurse;     /* so nvcc cannot tell how much stack it needs */
    Signature *signature; /* of a gufunc; NULL if no operand has a core dimension */
    LIST(SizeParameter) sizes;

    Schedule schedule;
} Loop;

typedef struct Ufunc {
    const char *name;
    unsigned targets;
    LIST(Loop *) loops;
} Ufunc;

/* The pointers between tables that a GPU must fill in as it runs: see lower/tables.c. */
typedef struct Links {
    Nodes statements; /* that do so */
    Map initialisers; /* a table that has such pointers -> its initialiser without them */
    Map callers;      /* the roots that reach one */
} Links;

typedef struct Program {
    LIST(Loop *) loops;   /* as they were read */
    Symbols symbols;      /* every global and function that was read */
    LIST(Ufunc *) ufuncs; /* the loops, grouped and ordered */
    Symbols exports;      /* functions that no loop reaches, but that share a loop's state */

    /* From the command line */
    unsigned targets;
    bool wraps; /* signed arithmetic does, as under -fwrapv */

    Symbols host_roots, device_roots; /* what the schedules call, in each generated file */
    Links links;
} Program;

/* The loops' functions in all the forms that they have so far, their identities, and the exports.
 */
Symbols roots_of(const Program *program);

/* Whether a loop has `at`; has the folds too; and may fold in any order. */
bool has_methods(const Loop *loop);
bool folds(const Loop *loop);
bool reorders(const Loop *loop);

bool is_half(uf_dtype dtype);

/* "(float32,float32)->(float32)" */
const char *loop_signature(const Loop *loop);

#endif
