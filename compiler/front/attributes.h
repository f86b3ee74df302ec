/* Attributes and pragmas. libclang passes over those that it does not know, and shows most others
 * only as being there, so they are read from the text. */
#ifndef FRONT_ATTRIBUTES_H
#define FRONT_ATTRIBUTES_H

#include "front/unit.h"

typedef struct Attribute {
    const char *name; /* without a prefix like gnu::, or underscores around it */
    int offset;
    Strings arguments; /* their tokens */
} Attribute;

typedef LIST(Attribute) Attributes;

typedef struct Pragma {
    int offset;
    const char *text; /* what follows `#pragma` */
    Strings words;    /* its tokens */
} Pragma;

typedef LIST(Pragma) Pragmas;

/* attributes.c */

/* All that `text` has from `start` to `end`. */
Attributes attributes_within(const char *text, int start, int end);

Pragmas pragmas_in(const char *text);

/* The same, found once. */
Pragmas pragmas_of(Parse *parse);

/* Of a function or an object, at file scope. NULL if there is none. */
const Declaration *last_declaration(Parse *parse, const char *name);

/* What any declaration says of a function or an object with linkage, and what `copy` brings.
 * `#pragma weak` counts as the attributes that it stands for, and `#pragma omp threadprivate` as
 * one of that name. */
Attributes attributes_of(Parse *parse, const char *name);

/* Whether an attribute, or a pragma before `offset`, gives the function `name` -fwrapv. */
bool asks_to_wrap(Parse *parse, const char *name, int offset);

/* NULL if there is none with any of the space-separated `names`. */
const Attribute *find_attribute(Attributes attributes, const char *names);

/* The text of an attribute's first argument, a string. */
const char *string_argument(const Attribute *attribute);

/* layouts.c */

/* The types at file scope whose size or alignment the C compiler and libclang disagree on. The
 * file's `attributes` say whether it is worth asking. */
Declarations misread_layouts(Parse *parse, Attributes attributes, Diag *diag);

/* extensions.c */

/* The first attribute or pragma that could change what the text from `start` to `end` means, and
 * that we do not honour. It may be on a type or a declaration that the text names. The message
 * only names it. NULL if there is none. */
const Fault *extension_within(Parse *parse, int start, int end, Diag *diag);

#endif
