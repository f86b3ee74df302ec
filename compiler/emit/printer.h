/* Prints trees as code that is valid, and means the same, in C and in CUDA C++. */
#ifndef EMIT_PRINTER_H
#define EMIT_PRINTER_H

#include "emit/names.h"

typedef struct Printer {
    Names *names;
    bool guards_products; /* print real products as uf_mul, which nvcc cannot fuse */
    bool marks_lines;     /* a #line for each statement, not only for each definition */

    Text out;
    int indent;
    bool is_static; /* in the initialiser of a global */
    Map visible;    /* the names of the locals in scope, */
    Strings scope;  /* in the order of their declaration */

    LIST(const Record *) records; /* those that were named */
    Map has_record;
    Strings lane_math; /* a line that defines each vector function that was called */
    bool needs_complex_math;
} Printer;

/* The definitions of all that `roots` reach, and of the records that those need. */
const char *print_definitions(Printer *p, Symbols roots);

/* Shared by the printer's files */

/* A declaration of `name`, or for "" the name of the type. */
const char *declarator(Printer *p, const Type *type, const char *name);

const char *field_name(const Record *record, const Field *field);

/* The definitions of the records named so far, each after those that it holds. */
const char *record_definitions(Printer *p);

void print_expression(Printer *p, const Node *node);
void print_condition(Printer *p, const Node *node);
void print_initialiser(Printer *p, const Node *node);
void print_block(Printer *p, const Node *block);
void new_line(Printer *p);
void mark_line(Printer *p, Loc loc);

/* Names a local, brings it into scope, and returns its declaration. */
const char *declare_local(Printer *p, Symbol *local, bool is_parameter);

/* Ends the scope of all but the first `count` locals. */
void leave_scope(Printer *p, int count);

#endif
