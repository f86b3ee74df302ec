/* What the files of the vectoriser share. functions.c describes it. */
#ifndef SIMD_VECTORISER_H
#define SIMD_VECTORISER_H

#include "analysis/uniformity.h"
#include "simd/simd.h"

/* A function, rewritten for one way of being called. */
typedef struct VectorForm {
    Symbol *function;
    int slots; /* of the memo, for it and what it calls */
    Tally tally;
    Locs uneven_loops;
} VectorForm;

/* What we know of the lanes that are running, at some point of the code. */
typedef enum Running { UNREACHABLE, NO_LANES, MAYBE_NONE, SOME_LANES, ALL_LANES } Running;

/* A region, a loop or an arm of an `if` that is being rewritten. */
typedef struct Frame {
    const Node *node;
    bool is_divergent; /* lanes may be waiting for it to end */
    const char *label; /* of its end; NULL until something jumps there */
    Running arriving;  /* by those jumps */
    /* A divergent region has one of these two masks. */
    Symbol *waiting; /* the lanes that have left it, and wait at its end */
    Symbol *staying; /* those that entered it, and have not left for somewhere further out */
    struct Frame *outer;
} Frame;

typedef struct Vectoriser {
    VectorForms *forms;
    VectorForm *form; /* that is being made */
    Uniformity uniformity;
    Map symbols; /* a local of the normal form -> what stands for it */
    Map labels;  /* the names that are taken */

    Nodes declarations;
    Node *block; /* where statements go */
    Node *parts; /* the loop over the parts at its end, while that is open */

    Symbol *on; /* the mask of the running lanes */
    Running running;
    Frame *frame;

    Symbol *memo;        /* NULL if nothing is remembered */
    uint64_t all_inputs; /* of the ufunc, or of the invariant that is being computed */
    double turns;        /* a guess at how often the code in hand runs, */
    double share;        /* and at the share of the lanes that are in it */
} Vectoriser;

/* writer.c */

/* A statement that runs once; one for each part; and one for each lane that is running. */
void emit(Vectoriser *v, Node *statement);
void emit_for_parts(Vectoriser *v, Node *statement);
void emit_for_lanes(Vectoriser *v, Node *statement);

/* Directs statements into `block`, and returns where they went before. */
Node *emit_into(Vectoriser *v, Node *block);

/* The vector that holds numbers or pointers of this type; a mask for bool. */
const Type *register_for(const Type *type);

/* A local that holds a register for each part. */
Symbol *make_vectors(const char *name, const Type *type, Loc loc);
Symbol *declare(Vectoriser *v, Symbol *local);

/* A new one that has the value of an expression of the parts. */
Symbol *new_vectors(Vectoriser *v, const char *name, Node *value);

/* Its register for the current part. */
Node *part_of(Symbol *vectors);
void set_parts(Vectoriser *v, Symbol *vectors, Node *value);

/* A name that generated code has without declaring it: UF_WIDTH, or the `p` or `l` of a loop. */
Node *given(const char *name, Loc loc);

/* vector_op(helper, element, result type, arguments...) */
#define vector_op(helper, element, type, ...) \
    with_element(make_helper(helper, type, NOWHERE, __VA_ARGS__), element)

Node *with_element(Node *call, const Type *element);

/* A scalar in every lane. */
Node *splat(Node *scalar);
Node *constant_mask(bool value);
Node *running_mask(const Vectoriser *v);
Node *any_lane(Symbol *mask);
Node *combined(Node *left, Op op, Node *right);
Node *inverted(Node *mask);
Node *selected(Node *mask, Node *yes, Node *no);

/* For the estimate of whether vectors pay: the cycles that something takes in scalar code, in one
 * vector, and for each lane besides. */
void count_cost(Vectoriser *v, double scalar, double vector, double each_lane);

/* values.c. These emit what must come first, and return an expression of the current part. */

/* A mask or a vector, whichever comes more easily. */
Node *in_register(Vectoriser *v, const Node *node);

/* The same, without asking the memo. */
Node *computed(Vectoriser *v, const Node *node);

Node *vector_of(Vectoriser *v, const Node *node);
Node *mask_of(Vectoriser *v, const Node *node);

/* A register, as the kind that a value of this C type is kept in. */
Node *as_register(Node *value, const Type *type);

/* Whether `test ? yes : no` is the lesser or the greater of the two, as one instruction gives it.
 */
bool chooses_extreme(const Node *test, const Node *yes, const Node *no);
Node *extreme(Vectoriser *v, const Node *test, const Node *yes, const Node *no);

/* Converts numbers as C does. */
Node *converted(Node *vector, const Type *from, const Type *to);

/* scalars.c */

/* A uniform value; or for a linear pointer, that of the first lane. */
Node *scalar_of(Vectoriser *v, const Node *node);

/* The value of the first lane, of a uniform or linear integer, as a uint64_t. */
Node *first_lane(Vectoriser *v, const Node *node);

/* The value, or the object, of the current lane of emit_for_lanes. */
Node *for_one_lane(Vectoriser *v, const Node *node);
Node *place_for_one_lane(Vectoriser *v, const Node *place);

/* Evaluates something that has no vector form, lane after lane. */
Node *lane_by_lane(Vectoriser *v, const Node *node);

/* Whether the node itself has a vector form, whatever its operands have. */
bool has_vector_form(const Node *node);

/* memory.c */

Node *load_vector(Vectoriser *v, const Node *place);
void store_vector(Vectoriser *v, const Node *place, Node *value);

/* Makes two assignments at once, if they fill neighbouring numbers as those of a complex number do.
 */
bool store_pair(Vectoriser *v, const Node *first, const Node *second);

/* A pointer that is made by & or by arithmetic: as scalar_of, and as a vector. */
Node *scalar_pointer(Vectoriser *v, const Node *pointer);
Node *vector_pointer(Vectoriser *v, const Node *pointer);

/* calls.c */

/* Of a library function or a helper that has a vector form. */
Node *builtin_in_vectors(Vectoriser *v, const Node *call);

/* Returns its value, or NULL if it has none or has put a whole object in `target`. */
Node *call_in_vectors(Vectoriser *v, const Node *call, const Node *target);

/* invariants.c */

/* The value of `node` by way of the memo; NULL if it is not worth remembering. */
Node *remembered(Vectoriser *v, const Node *node);

/* assignments.c */

void rewrite_assignment(Vectoriser *v, const Node *node);

/* The same, for a variable whose new `value` has been rewritten. */
void assign_variable(Vectoriser *v, const Node *node, Node *value);

/* A call that puts a whole object in `target`; or for NULL, whose value is not used. */
void rewrite_call(Vectoriser *v, const Node *call, const Node *target);

/* skipping.c */

/* Whether to call require_a_lane before statement `next` of a block. */
bool should_look(const Vectoriser *v, const Node *block, int next);

/* Whether it is `if (c) goto out;`. */
bool is_exit(const Node *node);

/* control.c */

void rewrite_block(Vectoriser *v, const Node *block);

/* Skips ahead if no lane is running. */
void require_a_lane(Vectoriser *v);

/* functions.c */

/* How a function is called. */
typedef struct Calling {
    bool is_masked;
    bool math_varies;    /* see analysis/uniformity.h */
    uint64_t all_inputs; /* 0 if it is to remember nothing */
    Passing *passings;   /* for each parameter, and then the result */
} Calling;

/* May make `calling` more general. The form takes a mask if it is masked, a memo if it has slots,
 * where to put any result, and then its own parameters. */
const VectorForm *vector_form(VectorForms *forms, const Symbol *normal, Calling *calling);

/* For a function that scalar code calls: all its parameters are uniform, and it returns nothing. */
const VectorForm *outermost_form(VectorForms *forms, Symbol *function, Calling calling);

/* widths.c. These take an outermost function, and return it or a copy, with its Symbol.shape. */

Symbol *with_shape_chosen(VectorForms *forms, Symbol *function);
Symbol *with_bits_chosen(VectorForms *forms, Symbol *function, int parts);

#endif
