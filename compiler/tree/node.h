/* The typed tree. Every conversion is a node, and there are no macros, typedefs, enums or sizeofs.
 */
#ifndef TREE_NODE_H
#define TREE_NODE_H

#include "base/source.h"
#include "tree/helper.h"
#include "tree/library.h"
#include "tree/op.h"
#include "tree/type.h"

/* The comments list the kids by the macros that name them, below. Those marked ? may be NULL. */
typedef enum NodeKind {
    N_INT,
    N_FLOAT,  /* a long double, or a NaN with a payload, keeps its spelling in `text` */
    N_STRING, /* `text` holds the bytes of its array of char */
    N_SYMBOL,
    N_UNARY,   /* OPERAND; has `op` */
    N_POSTFIX, /* OPERAND; `op` is ++ or -- */
    N_BINARY,  /* LEFT, RIGHT; has `op`, and `text` if it stands for isless or its kin */
    N_ASSIGN,  /* TARGET, VALUE; `op` is OP_ASSIGN for =, OP_ADD for += and so on */
    N_CHOICE,  /* CONDITION, THEN, ELSE */
    N_CAST,    /* OPERAND */
    N_CALL,    /* CALLEE, each ARGUMENT */
    N_BUILTIN, /* each ARGUMENT: a call of our `helper`, or of the `library` function `text` */
    N_INDEX,   /* POINTER, INDEX */
    N_MEMBER,  /* WHOLE; has `field` */
    N_COMPLEX, /* REAL_PART, IMAGINARY_PART */
    N_INIT,    /* an initialiser? for each element or field, in order; those left out are zero */
    N_LITERAL, /* INITIALISER: a compound literal; in the front end, with `text`, a wide string */
    N_STORAGE, /* COUNT: room for a local variable-length array, to initialise a pointer with */
    N_BLOCK_VALUE, /* BODY: a statement expression */
    N_PART,        /* ARRAY: its register for the current part; or for half `integer` - 1 of it */
    N_LANE,        /* ARRAY: its number for the current lane */
    N_VECTOR_MATH, /* result, x, y: `text`, of `integer` arguments, on all the parts */
    N_UNSUPPORTED, /* `text` is the message for whoever reaches it; has `is_valid_c` */

    /* Statements. An expression may stand as one. */
    N_BLOCK,   /* statements */
    N_DECLARE, /* INITIALISER?; has `symbol` */
    N_IF,      /* CONDITION, THEN, ELSE? */
    N_LOOP,    /* START?, CONDITION?, STEP?, BODY */
    N_DO,      /* BODY, CONDITION */
    N_SWITCH,  /* VALUE, BODY */
    N_CASE,    /* VALUE? (none for default), LAST_VALUE? of a range, BODY */
    N_LABEL,   /* BODY; has `text` */
    N_GOTO,    /* has `text` */
    N_BREAK,
    N_CONTINUE,
    N_RETURN,    /* VALUE? */
    N_ASSEMBLY,  /* operands, of which `integer` are outputs; `text` has a line break for each */
    N_REGION,    /* BODY: a block with the label `text` at its end */
    N_EACH_PART, /* BODY */
    N_EACH_LANE, /* MASK?, BODY: runs it for each lane that is on */
} NodeKind;

typedef struct Reduction {
    const char *op, *name;
    struct Node *bytes; /* of a section like name[:n]; NULL for a plain name */
} Reduction;

/* What `#pragma omp simd` or `#pragma omp parallel for` says of a loop. */
typedef struct Marking {
    int64_t collapse;
    LIST(Reduction) reductions;
    Strings privates;
    const char *obstacle;  /* a clause that keeps it in order */
    bool keeps_some_order; /* a clause may leave neighbouring iterations to one thread */
    bool is_implied;       /* it is ours, on a loop that we have shown to be independent */
} Marking;

/* The forms of a gufunc's function. All take their local arrays from scratch memory. */
typedef enum Variant {
    VARIANT_SOLO, /* one thread runs it in order */
    VARIANT_SIMD, /* lanes share its marked loops */
    VARIANT_TEAM, /* GPU threads do */
} Variant;

typedef struct Node Node;
typedef struct Symbol Symbol;
typedef LIST(Node *) Nodes;
typedef LIST(Symbol *) Symbols;

struct Node {
    NodeKind kind;
    Op op;
    Helper helper;
    bool is_implicit;  /* a cast that the user did not write */
    bool is_row;       /* an `a + i * n` that stands for the `a[i]` of a variable-length array */
    bool is_scopeless; /* a block that only groups, as the declarators of `int a, b;` are grouped */
    int8_t unrolling;  /* of an N_LOOP: how many turns nvcc is to put together, or 0 to leave it */
    bool
        is_outlined; /* math in vectors, or on a device, that calls a shared copy of its function */
    const Symbol *normal_callee; /* of an N_CALL in a normal form; NULL if the callee has none */
    const Type *element, *other_element; /* that a helper for vectors works on */
    const Type *type;                    /* NULL in a statement */
    Loc loc;
    Nodes kids;
    const char *text;
    union {
        int64_t integer;
        double real;
        Symbol *symbol;
        const Field *field;
        bool is_valid_c;  /* of an N_UNSUPPORTED: so the C compiler could build it by itself */
        Marking *marking; /* of an N_LOOP; NULL if it has none */
        const LibraryFunction *library; /* of an N_BUILTIN; NULL for our own helpers */
    };
};

typedef enum SymbolKind { SYM_LOCAL, SYM_GLOBAL, SYM_FUNCTION } SymbolKind;

/* What may be done to an object. */
enum {
    USE_READ = 1,
    USE_WRITE = 2,
    USE_ESCAPE = 4,       /* its address goes where we cannot follow, so it may be written */
    USE_OFFSET = 8,       /* its neighbours are reached through it */
    USE_LEAK = 16,        /* what the pointers in it point to may be written */
    USE_LOST = 32,        /* its address goes where we cannot follow, as a pointer to const */
    USE_NEXT_RECORD = 64, /* USE_OFFSET, by whole structs and not within one */
};

/* Where a use was seen. */
typedef struct Sighting {
    Loc loc;
    const Symbol *through; /* the pointer that the address was handed to on its way there, if any */
} Sighting;

typedef enum SightingKind { FIRST_WRITE, FIRST_OFFSET, FIRST_NEXT_RECORD, SIGHTINGS } SightingKind;

typedef struct Uses {
    int bits;

    Sighting seen[SIGHTINGS];
} Uses;

/* The vectors of a function, and of all that it calls. */
typedef struct Shape {
    int bits;  /* of its widest numbers, which decides how many lanes a register has */
    int parts; /* registers for each variable, at most */
} Shape;

/* What an object of static duration is to the ufuncs. */
typedef enum Treatment {
    AS_IN_C,
    AS_CONSTANT, /* by UF_CONST */
    AS_PRIVATE,  /* each element has its own */
    AS_FROZEN,   /* UF_INIT sets it up, and then it is only read */
} Treatment;

typedef struct Warning {
    Loc loc;
    const char *message;
    bool is_caution; /* see diag_caution */
} Warning;

/* A local variable or parameter, an object of static duration, or a function. A pass keeps its own
 * notes on symbols in a Map, and not here. */
struct Symbol {
    SymbolKind kind;
    const char *name;
    const Type *type;
    Loc loc;
    Node *body; /* of a function, or the initialiser of a global */
    Symbols params;
    int align;         /* if it was asked for */
    Uses own, pointee; /* what is done to it, and to what it points to: see analysis/uses.h */

    /* Of globals and functions */
    bool is_defined; /* in the sources that we were given */
    bool is_thread_local;
    bool is_original; /* it is what a C compiler, with uf_t as double, makes of the source */
    bool is_shared;   /* the program's own definition, if any, must stand in for ours */
    bool is_altered;  /* it differs from the library's own, so the two cannot be shared */
    Treatment treatment;
    const char *link_name; /* if it has external linkage */
    Strings attributes;    /* to be printed with it, like "weak" */
    Strings hooks;         /* when it runs by itself: "constructor", "destructor(101)" */
    Strings neighbours;    /* of one that does: the external names that its file defines */
    uf_dtype binding;      /* what uf_t was when it was read */
    Symbol *earlier;       /* the last to be read with the same name */
    Symbols users;         /* of a static that could be written: all the code that names it */
    Symbols named;         /* of a function that we could not read whole: all that its text names */
    LIST(Warning) warnings; /* libclang's, for whoever reaches it */

    /* Of functions */
    Symbol *normal;       /* its normal form, once that has been made: see normal/normal.h */
    const Symbol *scalar; /* if it works on vectors: the normal form that it was made from */
    Symbol *original;     /* of a variant: the function that it is a form of, */
    Symbol *scratch;      /* and its parameter for scratch memory, if it has one */
    Variant variant;
    Shape shape;          /* if it works on vectors, and scalar code calls it */
    bool is_inlined;      /* if it works on vectors, and is too short to be worth a call */
    bool is_outlined[2];  /* on the host, and on a device: it is too long to copy to each call */
    bool is_piece;        /* it was cut from a very long function, and must not be put back */
    bool wraps;           /* its signed arithmetic does, by an attribute or a pragma */
    bool guards_products; /* on the host, its products must not be fused with sums */

    /* Of locals */
    bool is_in_memory; /* in a normal form */
    bool has_parts;    /* it is an array of vectors or masks, one for each part of the lanes */
    bool is_result;    /* a parameter with parts, which the function sets and does not read */
    bool is_given;     /* generated code has its name without declaring it */
    int dimension;     /* of a size in a formula: its number in the signature */
};

/* A node's parts. Each can be assigned to. KID is for code that treats all kids alike. */
#define KID(node, i) ((node)->kids.items[i])
#define OPERAND(node) KID(node, 0)
#define LEFT(node) KID(node, 0)
#define RIGHT(node) KID(node, 1)
#define TARGET(node) KID(node, 0) /* of any update, ++ and -- included */
#define VALUE(node) KID(node, value_position(node))
#define CONDITION(node) KID(node, condition_position(node))
#define THEN(node) KID(node, 1)
#define ELSE(node) KID(node, 2)
#define START(node) KID(node, 0)
#define STEP(node) KID(node, 2)
#define BODY(node) KID(node, body_position(node))
#define CALLEE(node) KID(node, 0)
#define ARGUMENT(node, i) KID(node, first_argument(node) + (i))
#define POINTER(node) KID(node, 0)
#define INDEX(node) KID(node, 1)
#define WHOLE(node) KID(node, 0)
#define REAL_PART(node) KID(node, 0)
#define IMAGINARY_PART(node) KID(node, 1)
#define INITIALISER(node) KID(node, 0)
#define COUNT(node) KID(node, 0)
#define ARRAY(node) KID(node, 0)
#define MASK(node) KID(node, 0)
#define LAST_VALUE(node) KID(node, 1)

static inline bool is_loop(const Node *node)
{
    return node->kind == N_LOOP || node->kind == N_DO;
}

static inline int value_position(const Node *node)
{
    return node->kind == N_ASSIGN ? 1 : 0;
}

static inline int condition_position(const Node *node)
{
    return is_loop(node) ? 1 : 0;
}

static inline int body_position(const Node *node)
{
    return node->kind == N_DO ? 0 : node->kids.count - 1;
}

static inline int first_argument(const Node *call)
{
    return call->kind == N_CALL ? 1 : 0;
}

/* make_node(kind, type, loc, kids...) */
#define make_node(kind, type, loc, ...) \
    node_with(kind, type, loc, (Node *[]){__VA_ARGS__}, COUNT_OF(((Node *[]){__VA_ARGS__})))

Node *node_with(NodeKind kind, const Type *type, Loc loc, Node *const kids[], int count);
Node *make_leaf(NodeKind kind, const Type *type, Loc loc);

/* `value` as a constant of any real type but __int128. */
Node *make_number(const Type *type, int64_t value, Loc loc);
Node *make_real(const Type *type, double value, Loc loc);
Node *make_zero(const Type *type); /* which may be complex or a pointer */

/* What a static object of any type starts as, where it has no initialiser. */
Node *make_zero_initialiser(const Type *type, Loc loc);

Node *make_reference(Symbol *symbol, Loc loc);

/* A reference that is placed at the declaration, for code that the user did not write. */
Node *refer_to(Symbol *symbol);

Node *make_unary(Op op, const Type *type, Node *operand);
Node *make_binary(Op op, const Type *type, Node *left, Node *right);
Node *make_assignment(Node *target, Node *value);

/* `target op= value`. */
Node *make_update(Op op, Node *target, Node *value);

Node *make_complex(Node *real, Node *imaginary);
Node *make_address(Node *object);
Node *make_pointee(Node *pointer);
Node *make_declaration(Symbol *symbol, Node *initialiser);

Node *make_member(Node *whole, const Field *field);

/* A call by name, with arguments that already have the types of the parameters. */
Node *make_call(Symbol *function, Nodes arguments, Loc loc);

/* `for (counter = 0; counter < end; ++counter) body`, which declares the counter. */
Node *make_counted_loop(Symbol *counter, Node *end, Node *body);

/* A statement that copies an object of this type. For an array, either side may be a pointer to its
 * first element. */
Node *make_copying(Node *to, Node *from, const Type *type);

Node *make_builtin(const char *name, const LibraryFunction *library, const Type *type, Loc loc,
                   Nodes arguments);

/* make_helper(helper, type, loc, arguments...) */
#define make_helper(helper, type, loc, ...) \
    with_helper(make_node(N_BUILTIN, type, loc, __VA_ARGS__), helper)

Node *with_helper(Node *call, Helper helper);

/* What stands in for code that has an error, and for valid code that we cannot copy. `what` is the
 * subject of a sentence. */
Node *make_fault(Loc loc, const char *message);
Node *make_unsupported(Loc loc, const char *what);

/* `node` converted to `type`, or itself if it has that type. Constants are folded. */
Node *convert(Node *node, const Type *type);

/* `node` without the conversions between integers that keep its value. */
Node *without_widening(Node *node);

/* Sets the text of `node`, and returns it. */
Node *with_text(Node *node, const char *text);

Symbol *make_local(const char *name, const Type *type, Loc loc);

/* Shares symbols and types with the original. */
Node *copy_tree(const Node *node);

/* Whether two expressions are written alike. */
bool are_alike(const Node *a, const Node *b);

/* Whether it has one of these operators. */
static inline bool is_unary(const Node *node, Op ops)
{
    return node->kind == N_UNARY && node->op & ops;
}

static inline bool is_binary(const Node *node, Op ops)
{
    return node->kind == N_BINARY && node->op & ops;
}

/* With a plain =. */
static inline bool is_assignment(const Node *node)
{
    return node->op == OP_ASSIGN;
}

/* Whether it calls one of the space-separated functions of the C library, in any precision. */
bool calls_library(const Node *node, const char *names);

static inline bool names_function(const Node *node)
{
    return node && node->kind == N_SYMBOL && node->symbol->kind == SYM_FUNCTION;
}

static inline bool is_exactly(const Node *node, int value)
{
    return node->kind == N_INT && node->integer == value;
}

static inline bool is_constant(const Node *node)
{
    return node->kind == N_INT || node->kind == N_FLOAT;
}

/* An assignment, increment or decrement: its first kid is written. */
bool is_update(const Node *node);

/* The operator of two operands that a node applies: OP_ADD for +, += and ++. */
Op applied_op(const Node *node);

/* An `&`, or an array that becomes a pointer: it gives the address of its kid. */
bool takes_address(const Node *node);

/* The function that a call names, or NULL if it goes through a pointer. */
Symbol *callee_of(const Node *call);

/* The first node, `node` included, that `matches`; NULL if there is none. */
const Node *find_node(const Node *node, bool (*matches)(const Node *));

/* The same, which also looks into the functions that `node` calls by name, unless the program may
 * replace them. */
const Node *find_through_calls(const Node *node, bool (*matches)(const Node *));

/* Whether `node` updates a variable, or takes its address. */
bool changes(const Node *node, const Symbol *local);

/* Whether control can arrive inside a statement from outside it. */
bool has_entry(const Node *statement);

/* Whether `node` has a jump of this kind to outside itself. */
bool jumps_out(const Node *node, NodeKind kind);

/* Whether a statement may end otherwise than by running to its end. */
bool may_leave(const Node *statement);

/* Whether `node` has a label, or a `goto`. */
bool has_label(const Node *node);
bool has_goto(const Node *node);

/* Calls `visit` on every node, parents first. */
void walk(Node *node, void (*visit)(Node *, void *), void *context);

/* With `node` itself, unless it is NULL. */
int count_nodes(const Node *node);

/* Whether a node stands for, or has the type of, something that we cannot represent. */
bool is_unsupported(const Node *node);

/* The value that an update stores, as an expression of the target's old value `old`. */
Node *updated_value(const Node *update, Node *old);

/* The real part of a complex number for 0, and the imaginary one for 1. */
Node *complex_member(Node *number, int part);

static inline bool is_assembly(const Node *node)
{
    return node->kind == N_ASSEMBLY;
}

static inline bool is_marked(const Node *node)
{
    return node->kind == N_LOOP && node->marking;
}

/* In a normal form: a local that holds one number or pointer, and has no address. */
static inline bool is_variable(const Node *node)
{
    return node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL && !node->symbol->is_in_memory;
}

/* In a normal form: anything else that has an address. */
bool is_place(const Node *node);

/* symbol.c */

bool has_symbol(Symbols symbols, const Symbol *symbol);

/* Unless it is NULL, or is there already. */
void add_symbol(Symbols *symbols, Symbol *symbol);

/* The globals and functions that `roots` reach, each after those that it refers to. */
Symbols reachable(Symbols roots);
Symbols reachable_from(Symbol *root);

/* The same, which lists the definitions in the set `boundary` but does not look into them. */
Symbols reachable_within(Symbols roots, const Map *boundary);

/* The set of those among `definitions` that reach one of the set `goals`, or are in it. The
 * definitions are in the order that `reachable` gives. */
Map reaching(Symbols definitions, Map goals);

/* Those that the definitions name other than to call them. */
Symbols functions_pointed_to(Symbols definitions);

/* Whether it is a constant that other files can name, and that points to what is not constant. */
bool is_open_table(const Symbol *symbol);

/* A copy of a definition that shares no locals with it. */
Symbol *copy_definition(const Symbol *symbol);

/* A copy of a statement, with new variables for those that it declares. */
Node *copy_with_own_locals(const Node *statement);

/* Gives a function the type that its parameters say, with this result. */
void retype(Symbol *function, const Type *result);

/* A function like this one, with its type and place, and as yet no parameters and no body. */
Symbol *function_like(const Symbol *function, const char *name);

/* One that returns nothing. */
Symbol *void_function(const char *name, Loc loc);

Symbol *new_parameter(Symbol *function, const char *name, const Type *type);

/* The parameters of a function in normal form, and the locals that it declares. */
Symbols locals_of(const Symbol *normal);

/* A function like this one with a copy of its body, and its parameters after those in `first`. The
 * two share their locals. */
Symbol *clone_function(const Symbol *function, const char *name, Symbols first);

#endif
