/* A source file as libclang sees it, once for each type that uf_t is bound to. */
#ifndef FRONT_UNIT_H
#define FRONT_UNIT_H

#include "front/directives.h"
#include "front/read.h"

#include <clang-c/Index.h>

typedef LIST(CXCursor) Cursors;

/* One of libclang's errors or warnings. */
typedef struct Fault {
    int offset;
    const char *message;
    bool is_error, is_syntax;
    bool is_caution; /* we asked for it, and the user did not */
} Fault;

/* A declaration at file scope, and the text that it covers. */
typedef struct Declaration {
    CXCursor cursor;
    int start, end;
} Declaration;

typedef LIST(const Declaration *) Declarations;

typedef struct Unit Unit;
typedef LIST(Unit *) Units;

typedef struct Parse {
    Unit *unit;
    uf_dtype binding;
    CXTranslationUnit tu;
    LIST(Fault) faults;
    Declarations declarations;
    Map definitions; /* name -> Declaration, of functions and objects */
    Map invalid;     /* name -> Fault; libclang drops uses of these names without a word */
    Map mentions;    /* name -> Declarations, the definitions whose text has it; filled on demand */
    Map types;       /* what has been imported */
    Map labels;      /* `__asm__` label -> the name of the definition that has it, if has_labels */
    bool has_labels;

    /* See attributes.h. Both are filled on demand. */
    struct AttributeIndex *attributes;
    struct Extensions *extensions;
} Parse;

struct Unit {
    const Source *source;
    Annotations annotations;
    Directives directives;
    const ReadOptions *options;
    CXIndex index;
    Source *parsed; /* the source with its annotations blanked; the offsets are the same */
    bool uses_uf_t;
    Parse *parses[UF_COMPLEX128 + 1];
};

Unit *new_unit(const Source *source, CXIndex index, const ReadOptions *options, Diag *diag);
void close_unit(Unit *unit);

/* Reports a fault that makes the file invalid C, and then gives NULL. */
Parse *parse_unit(Unit *unit, uf_dtype binding, Diag *diag);

/* Parses other text in the same way. The caller disposes of the result, which may be NULL. */
CXTranslationUnit parse_text(const Unit *unit, uf_dtype binding, const char *text);

/* Whether the user's C compiler takes the file, with `more` at its end. If not, sets *messages. */
bool compiler_accepts(const Parse *parse, const char *more, const char **messages, Diag *diag);

/* The cursor at an offset of what parse_text was given. */
CXCursor cursor_at(CXTranslationUnit tu, int offset);

/* The constant that the parse has for a value in an annotation; NULL if the value is malformed. */
const Declaration *constant_for(const Parse *parse, WrittenValue value);

/* The function that is declared right after an offset, or a null cursor. */
CXCursor function_after(const Parse *parse, int offset);

/* The first error that spoils the text from `start` to `end`, or NULL. */
const Fault *fault_within(const Parse *parse, int start, int end);

/* The definitions at file scope whose text has `name`. */
Declarations mentions_of(Parse *parse, const char *name);

/* Without parsing: names among which are those of all that a file defines at file scope. */
Strings possible_definitions(const Source *source);

/* Without parsing: where an expression, or a row of labels or of `else if`, gets so long that
 * libclang could run out of stack; or -1. */
enum { MAX_CHAINED = 20000 };
int find_endless_chain(const Source *source);

/* libclang, made short */

Cursors children_of(CXCursor cursor);
const char *take_string(CXString string);
const char *name_of(CXCursor cursor);
int start_of(CXCursor cursor);
int end_of(CXCursor cursor);

/* Where a declaration's name is. */
int offset_of(CXCursor cursor);

/* The child of this kind, or a null cursor. */
CXCursor child_of_kind(CXCursor cursor, enum CXCursorKind kind);

#endif
