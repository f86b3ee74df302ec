/* The template engine. It lays out text and decides nothing.
 *
 *   @{name.field}            inserts a string, which is not scanned again
 *   @for item in list        repeats the lines up to @end
 *   @if flag, @if not flag   keeps the lines up to @else or @end
 *   @include name            inserts another template, at this line's indentation
 *   @# words                 is a comment
 *
 * All but the first take a whole line. An unknown name is an error. */
#ifndef EMIT_TEMPLATE_H
#define EMIT_TEMPLATE_H

#include "base/map.h"

typedef struct Template {
    const char *name;
    const char *text;
} Template;

/* The files of templates/, up to one whose name is NULL. */
extern const Template built_in_templates[];

/* A string, a flag, a list of records, or a record of named values. A zeroed one is an empty
 * record. */
typedef struct Value {
    enum { VALUE_RECORD, VALUE_TEXT, VALUE_FLAG, VALUE_LIST } kind;
    const char *text;
    bool flag;
    LIST(struct Value *) items;
    Map fields;
} Value;

void set_text(Value *record, const char *name, const char *text);
void set_number(Value *record, const char *name, long long number);
void set_flag(Value *record, const char *name, bool flag);

/* Makes an empty list. */
Value *set_list(Value *record, const char *name);

/* Appends an empty record to a list, and returns it. */
Value *add_item(Value *list);

/* Appends a record that starts with the fields of another, and returns it. */
Value *add_copy(Value *list, const Value *record);

/* What set_text gave the field. */
const char *text_of(const Value *record, const char *name);

/* Appends the template's expansion to `out`. Returns NULL, or "name:line: what is wrong". */
const char *render(const Template templates[], const char *name, const Value *values, Text *out);

#endif
