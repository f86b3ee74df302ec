/* Expressions without effects. */
#include "random/generate.h"

static Expression complex_number(Generator *g, int depth);

static Kind common(Kind a, Kind b)
{
    Kind larger = a > b ? a : b;

    if (larger == C64 && (a == F64 || b == F64))
        return C128;
    return larger > I32 ? larger : I32;
}

static Expression cast(Expression operand, Kind kind)
{
    return (Expression){format("(%s)%s", NUMBERS[kind].name, operand.text), kind};
}

static Expression binary(Expression left, const char *op, Expression right)
{
    return (Expression){format("(%s %s %s)", left.text, op, right.text),
                        common(left.kind, right.kind)};
}

static Expression choice(Generator *g, Expression yes, Expression no)
{
    return (Expression){format("(%s ? %s : %s)", condition(g, 0), yes.text, no.text),
                        common(yes.kind, no.kind)};
}

static Expression constant(Generator *g, Kind kind)
{
    static const char *const spellings[ARRAY] = {
        [I32] = "0 1 2 3 7 (-1) (-8) 255 32767 'a' 2147483647",
        [U32] = "1u 5u 0x80000000 0xffffffff",
        [I64] = "3L (-5L) 4294967296 0x7fffffffffffffff",
        [U64] = "1ul 0x9e3779b97f4a7c15",
        [F32] = "0.1f 2.0f 0.5f (-3.25f) 1e-38f",
        [F64] = "0.1 2.0 (-0.0) 0.25 1e10 3.0",
    };
    return (Expression){one_of(g, spellings[kind]), kind};
}

/* A variable or a part of one, of a kind in this range. */
static bool find_number(Generator *g, Kind least, Kind most, Expression *found)
{
    Place place;

    if (!find_place(g, (Wanted){.least = least, .most = most}, &place))
        return false;
    *found = (Expression){place.text, place.type->kind};
    return true;
}

/* What a helper returns, or a part of a temporary. */
static bool find_result(Generator *g, Kind least, Kind most, int depth, Expression *found)
{
    const Type *type = any_type(g);
    Wanted wanted = {.least = least, .most = most};
    Place part;

    if (type->kind >= least && type->kind <= most && can_call(g)) {
        *found = (Expression){pure_call(g, type, depth), type->kind};
        return true;
    }
    if (type->kind < STRUCT || !find_part(g, (Place){.text = "0", .type = type}, wanted, &part))
        return false;
    find_part(g, (Place){.text = temporary(g, type, depth), .type = type}, wanted, &part);
    *found = (Expression){part.text, part.type->kind};
    return true;
}

/* Integers */

static Expression as_integer(Expression operand)
{
    if (operand.kind < F32)
        return operand;
    return (Expression){format("whole(%s)", operand.text), I32};
}

/* A constant only if there is no variable. */
static Expression integer_leaf(Generator *g)
{
    Expression found;

    if (find_number(g, BOOL, has(g, KEEPS_NANS) || chance(g, 65) ? U64 : F64, &found))
        return as_integer(found);
    return constant(g, I32);
}

static Expression second_operand(Generator *g)
{
    if (chance(g, 65))
        return integer_leaf(g);
    return constant(g, chance(g, 60) ? I32 : (Kind)(I32 + below(g, 4)));
}

/* Signed operands are first made too narrow to overflow. */
static Expression integer_arithmetic(Generator *g, Expression left, Expression right)
{
    Kind kind = common(left.kind, right.kind);
    const char *op = one_of(g, "+ - *");

    if (kind == I32)
        return binary(cast(left, I16), op, right.kind < U16 ? right : cast(right, I16));
    if (kind == I64)
        return binary(cast(cast(left, I32), I64), op, right.kind < U32 ? right : cast(right, I32));
    return binary(left, op, right);
}

/* The guard is one that an idle lane must respect. The first variable is an input, by which a
 * division may become a multiplication. */
Expression quotient(Generator *g, int depth)
{
    Place first = g->scope.variables.items[0];
    Expression left = integer(g, depth), divisor = {first.text, first.type->kind};

    if (divisor.kind > U64 || first.is_hidden || chance(g, 20))
        divisor = integer_leaf(g);
    Expression result = binary(left, one_of(g, "/ %"), divisor);
    const char *guard = chance(g, 50) ? format("%s > 0", divisor.text)
                                      : format("%s != 0 && %s != -1", divisor.text, divisor.text);
    result.text = format("(%s ? %s : %s)", guard, result.text, divisor.text);
    return result;
}

static Expression shift(Generator *g, Expression left, Expression right)
{
    bool is_wide = left.kind >= I64;
    const char *count = format("(%s & %d)", right.text, is_wide ? 63 : 31);

    if (chance(g, 50))
        return binary(left, ">>", (Expression){count, I32});
    return binary(cast(left, is_wide ? U64 : U32), "<<", (Expression){count, I32});
}

/* Vector math need not give C's last bits, so its results are cut to integers. Most of the calls
 * are to functions that take little time to compile. A call on an input alone is work on scalars.
 */
Expression math_call(Generator *g)
{
    Place first = g->scope.variables.items[0];
    const char *name = one_of(g, chance(g, 90) ? "exp2 atan tan" : "exp log sin expf logf cosf");
    bool takes_input = first.type->kind <= U64 && !first.is_hidden && chance(g, 35);
    const char *argument = takes_input ? first.text : integer_leaf(g).text;

    return (Expression){format("(int)(%s((%s & 3) + 1.3) * 10)", name, argument), I32};
}

Expression integer(Generator *g, int depth)
{
    enum { LEAF, QUOTIENT, MATH_CALL, RESULT, TEST, CAST, TABLE, SUM, BITS, SHIFT, CHOICE, FORMS };
    const int weights[FORMS] = {
        [LEAF] = 2,
        [QUOTIENT] = 3 * has(g, DIVISION),
        [MATH_CALL] = has(g, MATH),
        [RESULT] = 4,
        [TEST] = 1,
        [CAST] = 1,
        [TABLE] = 2,
        [SUM] = 6,
        [BITS] = 2,
        [SHIFT] = 1,
        [CHOICE] = 1,
    };
    int form = depth > 0 ? weighted(g, weights, FORMS) : LEAF;
    Expression left;

    if (form == QUOTIENT)
        return quotient(g, depth - 1);
    if (form == MATH_CALL)
        return math_call(g);
    if (form == TEST)
        return (Expression){condition(g, depth), I32};
    if (form == RESULT && find_result(g, BOOL, U64, depth - 1, &left))
        return left;
    if (form <= RESULT)
        return integer_leaf(g);

    left = integer(g, depth - 1);
    if (form == CAST)
        return cast(left, (Kind)below(g, F32));
    if (form == TABLE && chance(g, 70))
        return look_up(g, I16, U64, left.text);
    if (form == TABLE)
        return (Expression){format("table[%s & 7]", left.text), I16};

    Expression right = second_operand(g);
    if (form == SUM)
        return integer_arithmetic(g, left, right);
    if (form == BITS)
        return binary(left, one_of(g, "& | ^ ^"), right);
    return form == SHIFT ? shift(g, left, right) : choice(g, left, right);
}

const char *condition(Generator *g, int depth)
{
    if (depth > 0 && chance(g, 25)) {
        const char *left = condition(g, depth - 1), *op = one_of(g, "&& ||");
        return format("(%s %s !%s)", left, op, condition(g, depth));
    }
    if (chance(g, 45)) {
        const char *number = integer(g, depth).text;
        return format("((%s & %s) != 0)", number, one_of(g, "1 2 3"));
    }
    bool of_reals = !has(g, KEEPS_NANS) && chance(g, 40);
    Expression left = of_reals ? real(g, depth) : integer(g, depth), right = second_operand(g);
    return binary(left, one_of(g, "< > < > <= >= != =="), right).text;
}

/* Floating numbers */

static Expression real_leaf(Generator *g)
{
    Expression found;
    Kind kind = chance(g, 50) ? F32 : F64;

    if (chance(g, 85) && find_number(g, chance(g, 70) ? F32 : BOOL, F64, &found))
        return found.kind >= F32 ? found : cast(found, kind);
    return constant(g, kind);
}

static Expression apply(const char *function, Expression operand, Kind result)
{
    bool is_single = operand.kind == F32 || operand.kind == C64;
    return (Expression){format("%s%s(%s)", function, is_single ? "f" : "", operand.text), result};
}

Expression real(Generator *g, int depth)
{
    enum { LEAF, RESULT, INTEGER, PART, EXACT_MATH, ARITHMETIC, CHOICE, FORMS };
    const int weights[FORMS] = {
        [LEAF] = 2,
        [RESULT] = 4,
        [INTEGER] = 2,
        [PART] = 3 * has(g, COMPLEX),
        [EXACT_MATH] = !has(g, KEEPS_NANS),
        [ARITHMETIC] = 7,
        [CHOICE] = 1,
    };
    int form = depth > 0 ? weighted(g, weights, FORMS) : LEAF;
    Expression left;

    if (form == RESULT && find_result(g, F32, F64, depth - 1, &left))
        return left;
    if (form <= RESULT)
        return real_leaf(g);
    if (form == INTEGER) {
        left = integer(g, depth);
        if (chance(g, 35))
            return look_up(g, F32, F64, left.text);
        return cast(left, chance(g, 50) ? F32 : F64);
    }
    if (form == PART) {
        left = complex_number(g, depth - 1);
        return apply(one_of(g, "creal cimag"), left, left.kind == C64 ? F32 : F64);
    }
    left = real(g, depth - 1);
    if (form == EXACT_MATH)
        return apply(one_of(g, "fabs sqrt floor ceil trunc rint"), left, left.kind);

    Expression right = real_leaf(g);
    if (form == CHOICE)
        return choice(g, left, right);
    return binary(left, one_of(g, "+ + - - * * /"), right);
}

static Expression complex_leaf(Generator *g)
{
    Expression found;

    if (chance(g, 80) && find_number(g, C64, C128, &found))
        return found;
    Expression re = real_leaf(g), im = real_leaf(g);
    bool is_single = re.kind == F32;
    return (Expression){format("CMPLX%s(%s, %s)", is_single ? "F" : "", re.text, im.text),
                        is_single ? C64 : C128};
}

/* There is no quotient of two, since C does not say how that is rounded. */
Expression complex_product(Generator *g, int depth)
{
    Expression left = complex_number(g, depth), right = complex_leaf(g);
    return binary(left, "*", right);
}

static Expression complex_number(Generator *g, int depth)
{
    enum { LEAF, RESULT, PRODUCT, CONJUGATE, SUM, WITH_REAL, CHOICE, FORMS };
    static const int weights[FORMS] = {2, 2, 4, 1, 2, 2, 1};
    int form = depth > 0 ? weighted(g, weights, FORMS) : LEAF;
    Expression left;

    if (form == RESULT && find_result(g, C64, C128, depth - 1, &left))
        return left;
    if (form <= RESULT)
        return complex_leaf(g);
    if (form == PRODUCT)
        return complex_product(g, depth - 1);
    left = complex_number(g, depth - 1);
    if (form == CONJUGATE)
        return apply("conj", left, left.kind);

    Expression right = form == WITH_REAL ? real_leaf(g) : complex_leaf(g);
    if (form == CHOICE)
        return choice(g, left, right);
    return binary(left, one_of(g, form == SUM ? "+ -" : "+ * /"), right);
}

/* Values of any type */

/* Parts may be designated, and the last may be left to be zero. */
static const char *braces(Generator *g, const Type *type, int depth)
{
    Strings parts = {0};
    int count = type->kind == ARRAY ? type->length : type->members.count;
    bool designates = chance(g, 20);

    if (type->kind == UNION)
        count = 1;
    if (count > 1 && chance(g, 15))
        count--;
    for (int i = 0; i < count; i++) {
        int at = designates ? count - 1 - i : i;
        bool is_array = type->kind == ARRAY;
        const Type *part = is_array ? type->element : type->members.items[at].type;
        const char *name = is_array ? format("[%d]", at) : format(".%c", 'a' + at);
        const char *value = initialiser(g, part, i == 0 ? depth : 0);
        PUSH(parts, designates ? format("%s = %s", name, value) : value);
    }
    return format("{%s}", join(parts, ", "));
}

const char *initialiser(Generator *g, const Type *type, int depth)
{
    if (type->kind == ARRAY || (type->kind > ARRAY && chance(g, 65)))
        return braces(g, type, depth);
    return value_for(g, type, depth);
}

const char *compound_literal(Generator *g, const Type *type)
{
    if (type->kind < ARRAY)
        return format("&(%s){%s}", type->name, value_for(g, type, 0));
    return format("%s(%s)%s", type->kind == ARRAY ? "" : "&", type->name, braces(g, type, 0));
}

static const char *stored_aggregate(Generator *g, const Type *type)
{
    Place place;

    if (chance(g, 70) && find_place(g, (Wanted){.type = type}, &place))
        return place.text;
    return format("((%s)%s)", type->name, braces(g, type, 0));
}

const char *temporary(Generator *g, const Type *type, int depth)
{
    if (can_call(g) && chance(g, 80))
        return pure_call(g, type, depth);
    const char *test = condition(g, 0), *yes = stored_aggregate(g, type);
    return format("(%s ? %s : %s)", test, yes, stored_aggregate(g, type));
}

/* What is the same for all lanes stays scalar, until it meets what is not. */
static const char *uniform_number(Generator *g)
{
    return g->scope.counter && chance(g, 70) ? g->scope.counter : one_of(g, "0 1 2 5 (-3)");
}

const char *value_for(Generator *g, const Type *type, int depth)
{
    if (type->kind > ARRAY)
        return depth > 0 && chance(g, 50) ? temporary(g, type, depth - 1)
                                          : stored_aggregate(g, type);
    if (type->kind >= C64)
        return complex_number(g, depth).text;
    if (chance(g, 18))
        return uniform_number(g);
    return type->kind >= F32 ? real(g, depth).text : integer(g, depth).text;
}
