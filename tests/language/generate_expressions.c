/* Every random choice is a statement of its own, so that a seed means the same to any compiler. */
#include "language/generate.h"

const char *const KIND_NAMES[KINDS] = {"_Bool",    "int8_t",  "uint8_t",  "int16_t",
                                       "uint16_t", "int32_t", "uint32_t", "int64_t",
                                       "uint64_t", "float",   "double"};

const char *one_of(Generator *g, const char *words)
{
    Strings choices = split(words, " ");
    return choices.items[below(g, choices.count)];
}

Expression any_variable(Generator *g)
{
    return g->variables.items[below(g, g->variables.count)];
}

static Expression typed(Kind kind, const char *text)
{
    return (Expression){.text = text, .kind = kind};
}

static Kind common(Kind a, Kind b)
{
    Kind larger = a > b ? a : b;
    return larger > I32 ? larger : I32;
}

static Expression cast(Expression operand, Kind kind)
{
    return typed(kind, format("(%s)%s", KIND_NAMES[kind], operand.text));
}

static Expression binary(Expression left, const char *op, Expression right)
{
    return typed(common(left.kind, right.kind), format("(%s %s %s)", left.text, op, right.text));
}

static Expression constant(Generator *g)
{
    static const char *const spellings[KINDS] = {
        [I32] = "0 1 2 3 7 (-1) (-8) 255 32767 'a' 2147483647",
        [U32] = "1u 5u 0x80000000 0xffffffff",
        [I64] = "3L (-5L) 4294967296 0x7fffffffffffffff",
        [U64] = "1ul 0x9e3779b97f4a7c15",
        [F32] = "0.1f 2.0f 0.5f (-3.25f) 1e-38f",
        [F64] = "0.1 2.0 (-0.0) 0.25 1e10 3.0",
    };
    Kind kind = below(g, 2) ? I32 : (Kind)(I32 + below(g, KINDS - I32));
    return typed(kind, one_of(g, spellings[kind]));
}

static Expression as_integer(Expression operand)
{
    return operand.kind < F32 ? operand : typed(I32, format("whole(%s)", operand.text));
}

Expression integer_expression(Generator *g, int depth)
{
    return as_integer(any_expression(g, depth));
}

const char *value_for(Generator *g, Kind kind, int depth)
{
    return (kind == BOOL || kind >= F32 ? any_expression : integer_expression)(g, depth).text;
}

/* Signed operands are first made too narrow to overflow. */
static Expression arithmetic(Generator *g, Expression left, Expression right)
{
    Kind kind = common(left.kind, right.kind);
    const char *op = one_of(g, kind >= F32 ? "+ - * /" : "+ - *");

    if (kind == I32)
        return binary(cast(left, I16), op, right.kind < U16 ? right : cast(right, I16));
    if (kind == I64)
        return binary(cast(cast(left, I32), I64), op, right.kind < U32 ? right : cast(right, I32));
    return binary(left, op, right);
}

/* The guard is one that an idle lane must respect. */
static Expression quotient(Generator *g, Expression left)
{
    Expression divisor = as_integer(any_variable(g));
    Expression result = binary(left, one_of(g, "/ %"), divisor);
    return typed(result.kind,
                 format("(%s > 0 ? %s : %s)", divisor.text, result.text, divisor.text));
}

static Expression shift(Generator *g, Expression left, Expression right)
{
    bool up = below(g, 2);
    Kind kind = !up ? common(left.kind, I32) : left.kind >= I64 ? U64 : U32;
    return typed(kind, format("(%s %s (%s & %d))", up ? cast(left, kind).text : left.text,
                              up ? "<<" : ">>", right.text, kind >= I64 ? 63 : 31));
}

/* Vector math need not give C's last bits, so its results are rounded to integers. */
static Expression math(Generator *g, Expression operand)
{
    Kind kind = below(g, 2) ? F32 : F64;
    const char *suffix = kind == F32 ? "f" : "";

    if (below(g, 2))
        return typed(kind, format("%s%s(%s)", one_of(g, "fabs sqrt floor ceil trunc rint"), suffix,
                                  operand.text));
    return typed(I32, format("(int)(%s%s((%s & 3) + 2) * 10)", one_of(g, "exp log sin cos"), suffix,
                             as_integer(operand).text));
}

static Expression helper_call(Generator *g, Expression left, Expression right)
{
    return typed(F64, format("%s(%s, %s, 0)", g->helpers.items[below(g, g->helpers.count)],
                             as_integer(left).text, right.text));
}

const char *condition(Generator *g, int depth)
{
    int form = below(g, depth > 1 ? 6 : 4);

    if (form == 0)
        return format("(%s & 1)", integer_expression(g, depth - 1).text);
    if (form == 4)
        return format("!%s", condition(g, depth - 1));
    const char *left = form == 5 ? condition(g, depth - 1) : any_variable(g).text;
    const char *op = one_of(g, form == 5 ? "&& ||" : "< > < > <= >= != ==");
    return format("(%s %s %s)", left, op,
                  form == 5 ? condition(g, depth - 1) : any_expression(g, depth - 1).text);
}

static Expression unary(Generator *g, Expression operand)
{
    Kind kind = (Kind)below(g, KINDS);

    if (below(g, 2))
        return cast(kind == BOOL || kind >= F32 ? operand : as_integer(operand), kind);
    const char *op = operand.kind == I32 || operand.kind == I64 ? "~" : "-";
    return typed(common(operand.kind, I32), format("(%s%s)", op, operand.text));
}

Expression any_expression(Generator *g, int depth)
{
    if (depth <= 0)
        return below(g, 4) ? any_variable(g) : constant(g);

    Expression left = any_expression(g, depth - 1), right = any_expression(g, below(g, depth));
    switch (below(g, 13)) {
    case 0:
        return binary(as_integer(left), one_of(g, "& | ^ ^"), as_integer(right));
    case 1:
        return quotient(g, as_integer(left));
    case 2:
        return shift(g, as_integer(left), as_integer(right));
    case 3:
        return math(g, left);
    case 4:
        return typed(I32, condition(g, depth));
    case 5:
        return typed(common(left.kind, right.kind),
                     format("(%s ? %s : %s)", condition(g, depth), left.text, right.text));
    case 6:
        return unary(g, left);
    case 7:
        return typed(I16, format("table[%s & 7]", as_integer(left).text));
    case 8:
        return g->helpers.count > 0 && g->loops < 2 ? helper_call(g, left, right) : left;
    default:
        return arithmetic(g, left, right);
    }
}
