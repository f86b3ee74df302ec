/* What the user asked for: ufuncs, their loops, and the code that those reach. */
#ifndef TREE_PROGRAM_H
#define TREE_PROGRAM_H

#include "tree/node.h"

#include <ufunc/abi.h>

/* A set of targets. */
#define TARGET(target) (1u << (target))
#define HOST_TARGETS (TARGET(UF_CPU) | TARGET(UF_PARALLEL))
#define DEVICE_TARGETS (TARGET(UF_CUDA) | TARGET(UF_CUDASIM))

const char *target_name(uf_target target);

/* 0 if there is no such target. */
uf_target target_named(const char *name);

/* "cpu, parallel" */
const char *target_list(unsigned targets);

typedef enum FloatMode { FP_PRECISE, FP_FMA, FP_FAST } FloatMode;

typedef enum StatusRule { STATUS_NONE, STATUS_NONZERO, STATUS_NEGATIVE } StatusRule;

/* A parameter that `in`, `out` or `inout` names. */
typedef struct Direction {
    const char *name;
    int role; /* UF_READS, UF_WRITES or both */
    Loc loc;
} Direction;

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
} Annotation;

typedef LIST(Annotation *) Annotations;

typedef struct Operand {
    const char *name;
    uf_dtype dtype;
    int role;
    int param; /* its position among the function's parameters; -1 for the return value */
    bool is_pointer;
    bool is_named; /* by in, out or inout */
} Operand;

/* How a loop runs on the CPU. */
typedef enum Strategy {
    BY_ELEMENT, /* one call of the function for each */
    BY_BLOCK,   /* the function inlined in a loop that the C compiler may vectorise */
    BY_LANES,   /* the function rewritten to work on a block at once */
} Strategy;

/* One function under one binding of uf_t. */
typedef struct Loop {
    const Annotation *annotation;
    uf_dtype binding; /* UF_NO_DTYPE without `types` */
    Symbol *function;
    /* The parameters of the annotated declaration. Arrays have not decayed, and their bounds refer
     * to these symbols. */
    Symbols declared;
    LIST(bool) is_generic; /* the result, then each parameter: whether it is uf_t or points to it */
    Symbol *identity;      /* a constant that holds it */
    const char *doc;

    /* Found by the passes */
    LIST(Operand) operands; /* inputs, then outputs */
    int nin;
    unsigned flags;   /* UF_LOOP_... */
    int64_t cost;     /* rough cycles for one element */
    bool is_heavy;    /* too much code to inline more than once or twice */
    bool may_recurse; /* so nvcc cannot tell how much stack it needs */
    Strategy strategy;
    const char *obstacle; /* what keeps all or part of it scalar, if anything: "a switch" */
    Symbol *lanes;        /* the rewritten function */
} Loop;

typedef struct Ufunc {
    const char *name;
    unsigned targets;
    LIST(Loop *) loops;
} Ufunc;

typedef struct Program {
    LIST(Loop *) loops;   /* as they were read */
    Symbols symbols;      /* every global and function that was read */
    LIST(Ufunc *) ufuncs; /* the loops, grouped and ordered */
    Symbols exports;      /* functions that no loop reaches, but that share a loop's state */
} Program;

/* "(float32,float32)->(float32)" */
const char *loop_signature(const Loop *loop);

#endif
