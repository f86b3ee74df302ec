/* Spells the values of `defaults` for Python, and for the C that makes Python's objects. */
#include "emit/python.h"

#include <math.h>
#include <stdlib.h>

/* Text that is not UTF-8 stays bytes. */
static bool is_text(const Node *string)
{
    return equal(as_utf8(string->text), string->text);
}

/* In ASCII, which is all that `inspect` reads of a signature. */
static const char *string_literal(const Node *string)
{
    Text text = {0};

    put(&text, is_text(string) ? "'" : "b'");
    for (const unsigned char *c = (const unsigned char *)string->text; *c; c++) {
        unsigned long code = *c;
        if (code >= 0xC0 && is_text(string)) {
            code &= code >= 0xF0 ? 0x07 : code >= 0xE0 ? 0x0F : 0x1F;
            while ((c[1] & 0xC0) == 0x80)
                code = code << 6 | (*++c & 0x3F);
        }
        if (code >= ' ' && code < 0x7F && code != '\'' && code != '\\')
            putf(&text, "%c", (int)code);
        else
            putf(&text, code > 0xFF ? "\\U%08lx" : "\\x%02lx", code);
    }
    put(&text, "'");
    return string_of(&text);
}

/* The shortest that gives the same double. It has no literal for a NaN. */
static const char *real_literal(double real)
{
    const char *text = "";

    if (!isfinite(real))
        return isnan(real) ? "..." : real > 0 ? "1e999" : "-1e999";
    for (int digits = 15; digits <= 17 && (!*text || strtod(text, NULL) != real); digits++)
        text = format("%.*g", digits, real);
    return strpbrk(text, ".e") ? text : format("%s.0", text);
}

const char *python_literal(const Operand *input)
{
    const Node *value = input->fallback;

    if (value->kind == N_STRING)
        return string_literal(value);
    if (value->kind == N_FLOAT)
        return real_literal(value->real);
    if (input->dtype == UF_BOOL)
        return value->integer ? "True" : "False";
    return value->type->is_unsigned ? format("%llu", (unsigned long long)value->integer)
                                    : format("%lld", (long long)value->integer);
}

/* Gives its letter for Py_BuildValue. */
static char add_argument(Strings *arguments, const Operand *input)
{
    const Node *value = input->fallback;

    if (!value || input->dtype == UF_BOOL) {
        PUSH(*arguments, format("Py_%s", value ? python_literal(input) : "None"));
        return 'O';
    }
    if (value->kind == N_STRING) {
        PUSH(*arguments, quoted(value->text));
        return is_text(value) ? 's' : 'y';
    }
    if (value->kind == N_FLOAT) {
        PUSH(*arguments, isfinite(value->real) ? format("%a", value->real)
                         : isnan(value->real)  ? "(double)NAN"
                         : value->real > 0     ? "HUGE_VAL"
                                               : "-HUGE_VAL");
        return 'd';
    }
    PUSH(*arguments, format("%#llxULL", (unsigned long long)value->integer));
    return value->type->is_unsigned ? 'K' : 'L';
}

const char *python_defaults(const Loop *loop)
{
    Strings arguments = {0};
    Text letters = {0};

    if (loop->annotation->defaults.count == 0)
        return NULL;
    for (int k = 0; k < loop->nin; k++)
        putf(&letters, "%c", add_argument(&arguments, &loop->operands.items[k]));
    return format("\"(%s)\", %s", string_of(&letters), join(arguments, ", "));
}
