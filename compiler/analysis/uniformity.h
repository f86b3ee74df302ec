/* How values and control differ between the lanes that run a function in normal form.
 *
 * Where lanes part ways, some wait while the others run. A variable is uniform if all its values
 * are, and it is never assigned while a waiting lane still needs the old one. So `k` is uniform in
 * `for (k = 0; x > k; k++)`, though the lanes leave at different turns, unless it is used after. */
#ifndef ANALYSIS_UNIFORMITY_H
#define ANALYSIS_UNIFORMITY_H

#include "analysis/aliases.h"
#include "analysis/liveness.h"

typedef enum Spread {
    UNIFORM, /* the same in every lane that runs */
    LINEAR,  /* each lane has `stride` more than the one before, so an address is a run of memory */
    VARYING,
} Spread;

#define EVERY_INPUT (~UINT64_C(0))

typedef struct Form {
    Spread spread;
    int64_t stride;  /* in bytes, for a pointer */
    uint64_t inputs; /* a bit for each input of the ufunc that it seems to depend on */
} Form;

/* What a caller says of an argument. */
typedef struct Passing {
    Form form;
    bool is_plain; /* the object, or what the pointer points to: see aliases.h */
} Passing;

typedef struct Uniformity {
    const Aliases *aliases;
    Liveness liveness;
    bool wraps;         /* signed arithmetic does, as under -fwrapv */
    bool math_varies;   /* long math is done in vectors even if it is uniform, to have their bits */
    Map forms;          /* of the variables */
    Map plain_families; /* that the caller has made so */
    Map divergent;      /* the `if`s where lanes part, and the regions that some leave early */
    Map parking;        /* the `goto`s that leave their lanes waiting, since others must go on */
    Map losing;         /* the statements that such a `goto` leaves */
    Map blended;        /* the assignments that must leave the waiting lanes alone */
} Uniformity;

/* `passings` has one for each parameter, and then one for the result. */
Uniformity find_uniformity(const Symbol *function, const Aliases *aliases, const Passing passings[],
                           bool wraps, bool math_varies);

Form form_of(const Uniformity *u, const Node *expression);
Form form_of_address(const Uniformity *u, const Node *place);

static inline bool is_uniform(const Uniformity *u, const Node *expression)
{
    return form_of(u, expression).spread == UNIFORM;
}

bool is_interleaved(const Uniformity *u, const Family *family);

#endif
