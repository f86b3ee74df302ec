#include "front/signature.h"

#include <ctype.h>

enum { MAX_OPERATORS = 100 }; /* in one signature, parentheses included */

typedef struct Parser {
    const char *at;
    Loc loc;
    int operators;
    const char *error;
} Parser;

static bool accept(Parser *p, const char *spelling)
{
    p->at += strspn(p->at, " \t\n");
    if (p->error || !starts_with(p->at, spelling))
        return false;
    p->at += strlen(spelling);
    return true;
}

static Node *fail(Parser *p, const char *message)
{
    if (!p->error)
        p->error = format("%s %s", message,
                          *p->at ? format("at %s", quote(p->at, strlen(p->at))) : "at its end");
    return make_number(&long_type, 1, p->loc);
}

static void expect(Parser *p, const char *spelling, const char *message)
{
    if (!accept(p, spelling))
        fail(p, message);
}

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static Node *parse_operation(Parser *p, int level);

static Node *parse_number(Parser *p)
{
    int64_t value = 0;

    for (; isdigit((unsigned char)*p->at); p->at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *p->at - '0', &value))
            return fail(p, "a number is too large");
    return make_number(&long_type, value, p->loc);
}

static Node *parse_operand(Parser *p)
{
    if (accept(p, "(")) {
        Node *inner =
            ++p->operators > MAX_OPERATORS ? fail(p, "it is too long") : parse_operation(p, 0);
        expect(p, ")", "expected ')'");
        return inner;
    }
    if (isdigit((unsigned char)*p->at))
        return parse_number(p);

    const char *start = p->at;
    while (in_name(*p->at))
        p->at++;
    if (p->at == start)
        return fail(p, "expected a dimension");
    return make_reference(make_local(substring(start, (size_t)(p->at - start)), &long_type, p->loc),
                          p->loc);
}

static Node *parse_operation(Parser *p, int level)
{
    static const char *const levels[][4] = {{"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};

    if (level == COUNT_OF(levels))
        return parse_operand(p);
    Node *left = parse_operation(p, level + 1);
    for (const char *const *op = levels[level]; *op;) {
        if (!accept(p, *op)) {
            op++;
        } else if (++p->operators > MAX_OPERATORS) {
            return fail(p, "it is too long");
        } else {
            left = make_binary(binary_op(*op), &long_type, left, parse_operation(p, level + 1));
            op = levels[level];
        }
    }
    return left;
}

static WrittenShape parse_shape(Parser *p)
{
    WrittenShape shape = {0};

    expect(p, "(", "expected '('");
    if (accept(p, ")"))
        return shape;
    do {
        Node *length = parse_operation(p, 0);
        PUSH(shape, {length, accept(p, "?")});
    } while (accept(p, ","));
    expect(p, ")", "expected ',' or ')'");
    return shape;
}

static void parse_shapes(Parser *p, WrittenSignature *signature)
{
    if (accept(p, "") && (!*p->at || starts_with(p->at, "->")))
        return;
    do
        PUSH(signature->shapes, parse_shape(p));
    while (accept(p, ","));
}

const char *parse_signature(const char *text, Loc loc, WrittenSignature *signature)
{
    Parser p = {.at = text, .loc = loc};

    *signature = (WrittenSignature){.loc = loc};
    parse_shapes(&p, signature);
    signature->inputs = signature->shapes.count;
    expect(&p, "->", "expected ',' or '->'");
    parse_shapes(&p, signature);
    if (accept(&p, "") && *p.at)
        fail(&p, "expected ',' or the end");
    return p.error;
}
