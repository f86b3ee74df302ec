/* Turns libclang's cursors into our tree. Shared by the files of the front end. */
#ifndef FRONT_IMPORT_H
#define FRONT_IMPORT_H

#include "front/unit.h"

enum { MAX_NESTING = 2000 }; /* of expressions and statements */

typedef struct Reader Reader;

/* The state for importing one definition. */
typedef struct Importer {
    Reader *reader;
    Parse *parse;
    uf_dtype binding;
    Symbol *owner;  /* the function or global in hand */
    Map locals;     /* by the offset of their declaration */
    bool is_static; /* in the initialiser of a global */
    int depth;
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
    LIST(Unit *) units;
    Map symbols;                      /* by definition and binding */
    Map latest;                       /* by name */
    Map records;                      /* by structure */
    Map externals[UF_COMPLEX128 + 1]; /* for each binding: name -> the Parse that defines it */
    bool has_externals[UF_COMPLEX128 + 1];
    Map rivals; /* name -> the path of a second file that defines it */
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

/* types.c */

const Type *import_type(Importer *im, CXType type);
const Type *type_of(Importer *im, CXCursor cursor);

/* An array parameter is a pointer. */
const Type *parameter_type(Importer *im, CXCursor parameter);

/* Whether a type is uf_t, or a pointer to it or an array of it, by way of any typedefs. */
bool is_generic(CXType type);

/* The positions of the fields that lead to `name`, through anonymous records. */
typedef LIST(int) FieldPath;
bool find_field(const Record *record, const char *name, FieldPath *path);

/* symbols.c */

/* The symbol for a function or an object of static duration. Its body is imported later. */
Symbol *import_global(Importer *im, CXCursor declaration);

/* Imports the bodies of all symbols so far, and of those that they bring in. */
void import_pending(Reader *reader);

/* Whether the user's sources define this function. */
bool is_user_defined(Importer *im, CXCursor function);

Symbol *import_local(Importer *im, CXCursor declaration);

/* The local that `declaration` declared, or NULL. */
Symbol *find_local(Importer *im, CXCursor declaration);

/* expressions.c */

Node *import_expression(Importer *im, CXCursor cursor);

/* The same, with arrays and functions as pointers. */
Node *import_value(Importer *im, CXCursor cursor);

/* The value of a constant expression of real type, or NULL. */
Node *evaluate(Importer *im, CXCursor cursor);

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
