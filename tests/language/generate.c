/* Usage: generate SEED COUNT
 * Prints COUNT random cases for differential.c: mixed types, branches, loops and calls. */
#include "language/generate.h"

#include <stdio.h>
#include <stdlib.h>

static const char PREAMBLE[] =
    "#include \"cases.h\"\n#include <math.h>\n#include <string.h>\n"
    "static const int16_t table[8] = {3, -1, 400, 1, -5000, 9, 26, 0};\n"
    "typedef struct { float real; unsigned low : 5; int high : 7; uint64_t wide; } record;\n"
    "static int whole(double v) { return fabs(v) < 1e9 ? (int)v : 17; }\n"
    "static uint64_t mix(uint64_t hash, double v)\n"
    "{\n    uint64_t bits;\n    memcpy(&bits, &v, sizeof bits);\n"
    "    hash = (hash ^ (v != v ? 1 : bits)) * 0x9e3779b97f4a7c15;\n"
    "    return hash ^ hash >> 29;\n}\n";

static void block(Generator *g, int depth);
static void close_scope(Generator *g, int scope);

static const char *fresh_name(Generator *g, const char *stem)
{
    return format("%s%d", stem, g->names++);
}

static void add_variable(Generator *g, const char *text, Kind kind, bool is_fixed)
{
    PUSH(g->variables, {text, kind, is_fixed});
}

static void declare_aggregate(Generator *g)
{
    const char *name = fresh_name(g, "s"), *first = value_for(g, F32, 1),
               *second = value_for(g, U32, 1);

    if (g->is_plain || below(g, 2)) {
        putf(&g->out, "record %s = {.high = %s, .real = %s};\n", name, second, first);
        add_variable(g, format("%s.real", name), F32, false);
        add_variable(g, format("%s.low", name), I8, false);
        add_variable(g, format("%s.high", name), I8, false);
        add_variable(g, format("%s.wide", name), U64, false);
    } else {
        putf(&g->out, "double %s[4] = {%s, %s};\n", name, first, second);
        add_variable(g, format("%s[1]", name), F64, false);
        add_variable(g, format("%s[n & 3]", name), F64, false);
    }
}

static void declare(Generator *g)
{
    Kind kind = (Kind)below(g, KINDS);
    const char *name = fresh_name(g, "v");

    putf(&g->out, "%s %s = %s;\n", KIND_NAMES[kind], name, value_for(g, kind, below(g, 3)));
    add_variable(g, name, kind, below(g, 4) == 0);
}

static void declare_any(Generator *g)
{
    (below(g, 3) ? declare : declare_aggregate)(g);
}

/* One side effect, which cannot overflow. */
static const char *update(Generator *g)
{
    Expression target = any_variable(g);

    while (target.is_fixed)
        target = any_variable(g);
    bool wraps = target.kind == U32 || target.kind == U64, is_real = target.kind >= F32;
    bool is_wide_signed = target.kind == I32 || target.kind == I64;
    int form = below(g, 5);
    if (form == 0 && !is_wide_signed)
        return format(below(g, 2) ? "%s++" : "--%s", target.text);

    const char *value = value_for(g, form < 3 || is_real ? target.kind : U64, below(g, 4));
    if (form < 3)
        return format("%s = %s", target.text, value);
    if (is_real || is_wide_signed)
        return format("%s %s %s", target.text, one_of(g, is_real ? "+= -= *= /=" : "^= |="), value);
    return format("%s %s (%s)%s", target.text, one_of(g, "+= -= *= ^="),
                  KIND_NAMES[wraps ? target.kind : I16], value);
}

static const char *test(Generator *g)
{
    const char *first = condition(g, 2);

    if (below(g, 5))
        return first;
    const char *op = one_of(g, "&& ||"), *effect = update(g);
    return format("%s %s (%s, %s)", first, op, effect, condition(g, 1));
}

static void loop(Generator *g, int depth)
{
    const char *counter = fresh_name(g, "i");
    const char *limit = below(g, 3) ? format("(%s & 7)", integer_expression(g, 1).text) : "3";
    int form = below(g, 4), scope = g->variables.count;

    if (form < 2)
        putf(&g->out, "for (int %s = 0; %s < %s; %s++) ", counter, counter, limit, counter);
    else if (form == 2)
        putf(&g->out, "int %s = %s;\nwhile (%s-- > 0 && (%s)) ", counter, limit, counter, test(g));
    else
        putf(&g->out, "int %s = 0;\ndo ", counter);
    add_variable(g, counter, I32, true);
    g->loops++;
    block(g, depth - 1);
    g->loops--;
    if (form == 3)
        putf(&g->out, "while (++%s < %s);\n", counter, limit);
    g->variables.count = scope + (form >= 2);
}

static void choose(Generator *g, int depth)
{
    putf(&g->out, "switch (%s & 3) {\n", integer_expression(g, 1).text);
    for (int i = 0; i < 3; i++) {
        int scope = g->variables.count;
        put(&g->out, i == 1 ? "default:;\n" : i == 0 ? "case 0:;\n" : "case 2 ... 3:;\n");
        declare_any(g);
        block(g, depth - 1);
        close_scope(g, scope);
        put(&g->out, below(g, 2) ? "break;\n" : "");
    }
    put(&g->out, "}\n");
}

static void jump(Generator *g, int depth)
{
    const char *label = fresh_name(g, "label");
    bool backwards = below(g, 2);
    int scope = g->variables.count;

    if (backwards)
        putf(&g->out, "int %s_turns = 0;\n%s:;\n", label, label);
    else
        putf(&g->out, "if (%s) goto %s;\n", test(g), label);
    declare_any(g);
    block(g, depth - 1);
    close_scope(g, scope);
    if (backwards)
        putf(&g->out, "if (%s_turns++ < (n & 3)) goto %s;\n", label, label);
    else
        putf(&g->out, "%s:;\n", label);
}

static void leave(Generator *g)
{
    const char *when = test(g);

    if (g->loops > 0 && below(g, 4))
        putf(&g->out, "if (%s) %s;\n", when, one_of(g, "break continue"));
    else
        putf(&g->out, "if ((%s) && hash %% 3 == 0) return (double)(hash >> 11);\n", when);
}

static void call_with_pointer(Generator *g)
{
    const char *name = fresh_name(g, "p"), *first = value_for(g, I32, 1),
               *second = value_for(g, F32, 1);

    putf(&g->out, "uint32_t %s = 5;\n%s(%s, %s, &%s);\n", name,
         g->helpers.items[below(g, g->helpers.count)], first, second, name);
    add_variable(g, name, U32, false);
}

static void statement(Generator *g, int depth)
{
    int form = below(g, depth > 0 && g->statements_left-- > 0 ? 16 : 8);

    if (form == 0) {
        declare_any(g);
    } else if (form == 1) {
        leave(g);
    } else if (form == 2) {
        putf(&g->out, "hash = mix(hash, %s);\n", any_expression(g, 3).text);
    } else if (form == 8 && g->helpers.count > 0) {
        call_with_pointer(g);
    } else if ((form == 9 || form == 10) && !g->is_plain) {
        (below(g, 2) ? choose : jump)(g, depth);
    } else if (form >= 13) {
        loop(g, depth);
    } else if (form >= 10) {
        putf(&g->out, "if (%s) ", test(g));
        block(g, depth - 1);
        if (below(g, 2)) {
            put(&g->out, "else ");
            block(g, depth - 1);
        }
    } else {
        putf(&g->out, "%s;\n", update(g));
    }
}

/* Each variable goes into the hash as its scope ends, so that no wrong value passes unseen. */
static void close_scope(Generator *g, int scope)
{
    for (; g->variables.count > scope; g->variables.count--) {
        Expression last = g->variables.items[g->variables.count - 1];
        putf(&g->out, last.kind >= F32 ? "hash = mix(hash, %s);\n" : "hash = hash * 31 + %s;\n",
             last.text);
    }
}

static void block(Generator *g, int depth)
{
    int scope = g->variables.count;

    put(&g->out, "{\n");
    for (int count = 1 + below(g, 3); count > 0; count--)
        statement(g, depth);
    close_scope(g, scope);
    put(&g->out, "}\n");
}

static void function_body(Generator *g, bool is_helper)
{
    add_variable(g, "x", is_helper ? F32 : F64, false);
    add_variable(g, "n", I32, true);
    put(&g->out, "{\nuint64_t hash = mix(n, x);\nuint32_t seed = hash >> 20;\n");
    add_variable(g, "seed", U32, false);
    g->statements_left = is_helper ? 3 : 12;
    for (int i = is_helper ? 2 : 0; i < 3; i++)
        declare(g);
    loop(g, is_helper ? 1 : 3);
    for (int i = is_helper ? 2 : 0; i < 4; i++)
        statement(g, is_helper ? 1 : 3);
    close_scope(g, 0);
    put(&g->out, is_helper ? "if (out) *out += hash;\n" : "");
    put(&g->out, "return (double)(hash >> 11);\n}\n");
}

int main(int argc, char *argv[])
{
    if (argc != 3) {
        fputs("usage: generate SEED COUNT\n", stderr);
        return 2;
    }
    Generator g = {.random = {strtoull(argv[1], NULL, 10)}};

    put(&g.out, PREAMBLE);
    for (long i = strtol(argv[2], NULL, 10); i > 0; i--) {
        g.helpers.count = 0;
        g.is_plain = below(&g, 3) > 0;
        if (below(&g, 2)) {
            const char *name = fresh_name(&g, "helper");
            putf(&g.out, "static double %s(int32_t n, float x, uint32_t *out)\n", name);
            function_body(&g, true);
            PUSH(g.helpers, name);
        }
        putf(&g.out, "EXACT(random_%s_%ld)\n", argv[1], i);
        function_body(&g, false);
    }
    int status = fputs(string_of(&g.out), stdout) < 0;
    arena_release();
    return status;
}
