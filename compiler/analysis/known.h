/* What is known of values and of memory, at one point on a way through a function. */
#ifndef ANALYSIS_KNOWN_H
#define ANALYSIS_KNOWN_H

#include "tree/node.h"

enum { ENDLESS = INT32_MAX };

typedef enum KnownKind {
    NOTHING,
    NUMBER,   /* `value` */
    INPUT,    /* a number that the caller chooses; `value` has a bit for its parameter */
    TRUTH,    /* a test of such numbers; `value` has their bits */
    ADDRESS,  /* `value` bytes from the start of `object` */
    WITHIN,   /* an address somewhere in `object` */
    FUNCTION, /* `object` */
    CONTENTS, /* of a struct or an array: `cells` */
} KnownKind;

/* Those of a Known or a Knowledge never change, so copies share them. */
typedef LIST(struct Cell) Cells;

typedef struct Known {
    KnownKind kind;
    bool is_traced;       /* it came by way of memory, a variable that changes, or a callback */
    int64_t value;        /* a number or an offset is at most ENDLESS in size */
    const Symbol *object; /* NULL for the element that is watched */
    Cells cells;
} Known;

/* A number or a pointer in an object. */
typedef struct Cell {
    const Symbol *object;
    int64_t offset;
    const Type *type;
    Known value;
} Cell;

typedef struct Knowledge {
    bool is_reached;
    bool is_doubtful; /* the way here took a test that may never come out so */
    int64_t compared; /* the inputs that may have been found to be in range, */
    int64_t tested;   /* and those on which the way here depends */
    Cells cells;
} Knowledge;

static inline bool is_address(Known known)
{
    return known.kind == ADDRESS || known.kind == WITHIN;
}

static inline bool is_in_element(Known known)
{
    return known.kind == ADDRESS && !known.object;
}

static inline Known traced_if(bool is_traced, Known known)
{
    known.is_traced |= is_traced;
    return known;
}

Known known_number(int64_t value);

/* `address + steps * size`, in bytes. */
Known known_step(Known address, Known steps, int64_t size);

/* `a op b` for numbers, and a comparison of anything. */
Known known_result(Op op, Known a, Known b);

Known known_cast(Known known, const Type *type);

/* What holds of a value that is one of the two, and of a point that both lead to. */
Known known_of_both(Known a, Known b);
Knowledge knowledge_of_both(Knowledge a, Knowledge b);

/* What is at an ADDRESS; and `cells` after a store at one, or WITHIN an object. */
Known read_cells(Cells cells, Known address, const Type *type);
Cells write_cells(Cells cells, Known address, const Type *type, Known value);

#endif
