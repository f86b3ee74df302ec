/* Turns libclang's cursors into our tree. Shared by the files of the front end. */
#ifndef FRONT_IMPORT_H
#define FRONT_IMPORT_H

#include "front/unit.h"
#include "tree/effects.h"

enum { MAX_NESTING = 2000 }; /* of expressions and statements */

typedef struct Reader Reader;

/* The state for importing one definition. */
typedef struct Importer {
    Reader *reader;
    Parse *parse;
    uf_dtype binding;
    Symbol *owner;  /* the function or global in hand */
    Map locals;     /* by the offset of their declaration */
    Map labels;     /* their names, by offset; and the names that are taken */
    bool is_static; /* in the initialiser of a global */
    int depth;
    Loc named_register; /* a variable that asks for one */
    bool has_bounds;    /* some type has a variable-length array in it */
    Nodes captures;     /* the assignments that keep the values of their bounds */
} Importer;

/* A symbol whose body is still to be imported. */
typedef struct Pending {
    Symbol *symbol;
    Parse *parse;
    CXCursor definition;
    Symbol *scope; /* the function of a static local, else the symbol itself */
} Pending;

struct Reader {
    Program *program;
    Diag *diag;
    Units units;
    Map symbols;                      /* by definition and binding */
    Map latest;                       /* by name */
    Map records;                      /* by structure */
    Map definers;                     /* name -> Units that may define it; filled on demand */
    Map externals[UF_COMPLEX128 + 1]; /* for each binding: name -> what linking.c found */
    Map rivals;                       /* name -> the path of a second file that defines it */
    Map directives;                   /* a name that one has -> that Directive */
    LIST(Pending) pending;
    int imported; /* so many of the pending are done */
};

static inline Loc loc_at(const Importer *im, int offset)
{
    return (Loc){im->parse->unit->parsed, offset};
}

static inline Token token_from(const Importer *im, int offset)
{
    return token_at(im->parse->unit->parsed->text, offset);
}

/* What uf_t is parsed as in a loop of this dtype. The half types compute as float, and share its
 * code. */
static inline uf_dtype binding_of(uf_dtype dtype)
{
    return dtype ? dtype_of(type_of_dtype(dtype)) : UF_FLOAT64;
}

/* read.c */

/* The function after a mark that ends at `end`. Reports a fault, and then gives a null cursor. */
CXCursor marked_function(Importer *im, Loc mark, int end, const char *what);

/* library.c */

/* Fills in reader->directives, before anything is imported. */
void gather_directives(Reader *reader);

/* Refuses the names that turned out to mean nothing. */
void check_directives(Reader *reader);

/* What UF_CONST or UF_PRIVATE makes of a variable with this name. */
Treatment treatment_of(const Reader *reader, const char *name);

bool is_replaced(const Importer *im, const char *name);

/* The symbol that code gets by naming a declaration: as for import_global, unless UF_REPLACE puts
 * another in its place. */
Symbol *import_named(Importer *im, CXCursor declaration);

void import_initialisers(Reader *reader);
void import_derivatives(Reader *reader);

/* Imports our own version of each function of the C library that has one, and is named so far. */
void import_stand_ins(Reader *reader, CXIndex index, const ReadOptions *options);

/* types.c */

/* These know no bounds of variable-length arrays, and give types as flatten.c would leave them. */
const Type *import_type(Importer *im, CXType type);
const Type *type_of(Importer *im, CXCursor cursor);

/* Whether a type is uf_t, or a pointer to it or an array of it, by way of any typedefs. */
bool is_generic(CXType type);

/* "" for what has no name, which later versions of libclang describe: "(unnamed struct at x.c)". */
const char *if_identifier(const char *name);

/* The positions of the fields that lead to `name`, through anonymous records. */
typedef LIST(int) FieldPath;
bool find_field(const Record *record, const char *name, FieldPath *path);

/* bounds.c */

bool is_variably_modified(CXType type);

/* Whether its type is variably modified even once it has decayed. */
bool has_variable_value(CXCursor expression);

/* The type that a declaration or a cast spells out before `value`, its initialiser or operand,
 * which may be null. Adds what must be run first to `captures`; for NULL the bounds stay as
 * written. */
const Type *written_type(Importer *im, CXCursor cursor, CXCursor value, Nodes *captures);

Node *after_captures(Nodes captures, Node *value);

/* A sizeof that is not constant. */
Node *import_variable_size(Importer *im, CXCursor size);

/* flatten.c */

/* What a variable-length array is made of, and how many of those it has. */
const Type *flat_element(const Type *type);
Node *element_count(const Type *type, Loc loc);

/* A product in 64 bits. */
Node *times(Node *left, Node *right);

/* Rids the function in hand of variably modified types. */
void flatten_arrays(Importer *im);

/* host.c */

Node *import_assembly(Importer *im, CXCursor statement);

/* va_start, va_copy or va_end, by its builtin name; and va_arg. */
Node *import_argument_list_call(const char *name, Loc loc, Nodes arguments);
Node *import_next_argument(Importer *im, CXCursor cursor, CXCursor list);

/* pragmas.c */

/* What stands in for code with an OpenMP directive that marks no loop; NULL if it has none. */
Node *foreign_directive(Importer *im, int start, int end);

/* Gives a `for` what the directive before it says, if there is one. Sets *condition if that holds
 * only where an `if` clause does. */
Node *with_marking(Importer *im, Node *loop, Node **condition);

/* linking.c */

bool is_external(CXCursor declaration);

/* The name under which the linker knows a declaration. */
const char *label_of(CXCursor declaration);

/* What the `alias` or `weakref` attribute of `name` says, or NULL. */
const char *aliased_name(Parse *parse, const char *name);

/* NULL if it is not in the sources. Sets *parse to the parse that has it. */
const Declaration *find_definition(Importer *im, CXCursor declaration, Parse **parse);

/* Whether a function with a name from the C library is some other: the user's sources or link
 * inputs define it, or a declaration renames it. */
bool is_users_own(Importer *im, CXCursor function);

/* symbols.c */

/* The symbol for a function or an object of static duration. Its body is imported later. */
Symbol *import_global(Importer *im, CXCursor declaration);

/* Imports the bodies of all symbols so far, and of those that they bring in. */
void import_pending(Reader *reader);

/* A variable, a parameter or a variably modified typedef. `captures` is as for written_type; with
 * NULL, an array parameter does not decay either. */
Symbol *import_local(Importer *im, CXCursor declaration, Nodes *captures);

/* The local that `declaration` declared, or NULL. */
Symbol *find_local(Importer *im, CXCursor declaration);

/* constructors.c */

/* Imports the functions that run when the program starts or ends, if the code so far has state that
 * they could reach from any file. */
void import_constructors(Reader *reader);

/* expressions.c */

Node *import_expression(Importer *im, CXCursor cursor);

/* The same, with arrays and functions as pointers. */
Node *import_value(Importer *im, CXCursor cursor);

/* The value of a constant expression of real type, or NULL. */
Node *evaluate(Importer *im, CXCursor cursor);

/* strings.c */

Node *import_string(Importer *im, CXCursor cursor);
bool is_string(const Node *node);

/* The initialiser that a string makes for an array of this type. */
Node *characters_of(const Node *string, const Type *array);

/* generic.c */

/* The arm that a _Generic selects; a null cursor if that cannot be found. */
CXCursor selected_arm(Importer *im, CXCursor selection);

/* calls.c */

Node *import_call(Importer *im, CXCursor call);

/* A function that stands for a library function whose address is taken; NULL for any other. */
Symbol *library_wrapper(Importer *im, CXCursor function);

/* initialisers.c */

Node *import_initialiser(Importer *im, const Type *type, CXCursor cursor);

/* statements.c */

Node *import_statement(Importer *im, CXCursor cursor);

#endif
