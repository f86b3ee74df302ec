/* The headers of loops along an axis: every type, direction, test and step.
 *
 * A counter takes values from `base` to `base + size - 1`, upwards or downwards. It may skip the
 * first few, or all, and may step over some. */
#include "random/generate.h"

#include <inttypes.h>

enum {
    LONGEST_STEP = 4,
    ROOM = 90, /* for the longest size, and a skip or a step beyond it */
};

typedef struct Counter {
    const char *name, *size;
    Kind kind;
    uint64_t base; /* modulo 2^64 */
    bool goes_down, tests_unequal;
    bool is_usual; /* its base and its step are written as most people would */
} Counter;

static bool is_unsigned(Kind kind)
{
    return kind == U8 || kind == U16 || kind == U32 || kind == U64;
}

static bool is_small(uint64_t number)
{
    return number + 100 <= 200;
}

/* Only a loop that tests with != may wrap around, and only in a type that lets it. The others keep
 * `margin` values free below the base. */
static uint64_t choose_base(Generator *g, Counter c, int margin)
{
    int bits = 8 << (c.kind - I8) / 2;
    uint64_t half = (uint64_t)1 << (bits - 1), most = is_unsigned(c.kind) ? 2 * half - 1 : half - 1;
    bool may_wrap = c.tests_unequal && c.kind != I32 && c.kind != I64;

    switch (c.is_usual ? -1 : below(g, 6)) {
    case 0:
        return may_wrap ? most - 2 : most - ROOM;
    case 1:
        return is_unsigned(c.kind) ? half - 9 : (uint64_t)-9;
    case 2:
        return is_unsigned(c.kind) ? 20 : -half + 20;
    default:
        return is_unsigned(c.kind) && !may_wrap ? (uint64_t)margin : 0;
    }
}

/* `base + offset` in the counter's type, and plus the size if `with_size`. */
static const char *value_at(Counter c, int offset, bool with_size)
{
    const char *type = NUMBERS[c.kind].name;
    uint64_t sum = c.base + (uint64_t)offset;
    int small = (int)sum;

    if (!is_small(sum))
        return format("(%s)(0x%" PRIx64 "ul + %s)", type, sum, with_size ? c.size : "0");
    if (!with_size)
        return small < 0 && is_unsigned(c.kind) ? format("(%s)%d", type, small)
                                                : format("%d", small);
    if (small == 0)
        return format("(%s)%s", type, c.size);
    return format("(%s)(%s %c %d)", type, format("(%s)%s", type, c.size), small < 0 ? '-' : '+',
                  small < 0 ? -small : small);
}

static const char *test_of(Generator *g, Counter c, bool includes_bound)
{
    static const char *const ops[2][2] = {{"<", "<="}, {">", ">="}};
    const char *bound =
        c.goes_down ? value_at(c, includes_bound - 1, false) : value_at(c, -includes_bound, true);
    bool is_swapped = chance(g, 30);

    /* A bound of another type than the counter's */
    if (c.base == 0 && !c.goes_down && !includes_bound && chance(g, 70))
        bound = c.size;
    else if (c.kind != U64 && chance(g, 15))
        bound = format("(int64_t)%s", bound);

    const char *op = c.tests_unequal ? "!=" : ops[c.goes_down != is_swapped][includes_bound];
    return format("%s %s %s", is_swapped ? bound : c.name, op, is_swapped ? c.name : bound);
}

static const char *step_of(Generator *g, Counter c, const char *step)
{
    const char *sign = c.goes_down ? "-" : "+", *twice = c.goes_down ? "--" : "++";
    enum { COMPOUND, SPELT_OUT, NEGATED, STEP_FIRST, PREFIX, POSTFIX, FORMS };
    bool is_one = equal(step, "1");
    const int weights[FORMS] = {
        [COMPOUND] = 3,          [SPELT_OUT] = 2,
        [NEGATED] = !c.is_usual, [STEP_FIRST] = !c.is_usual && !c.goes_down,
        [PREFIX] = 3 * is_one,   [POSTFIX] = 6 * is_one,
    };

    switch (weighted(g, weights, FORMS)) {
    case COMPOUND:
        return format("%s %s= %s", c.name, sign, step);
    case SPELT_OUT:
        return format("%s = %s %s %s", c.name, c.name, sign, step);
    case NEGATED:
        return format("%s %s= -%s", c.name, c.goes_down ? "+" : "-", step);
    case STEP_FIRST:
        return format("%s = %s + %s", c.name, step, c.name);
    case PREFIX:
        return format("%s%s", twice, c.name);
    default:
        return format("%s%s", c.name, twice);
    }
}

static const char *index_of(Generator *g, Counter c)
{
    const char *index = c.name;

    if (c.base != 0 && is_small(c.base) && !c.tests_unequal)
        index = format("(%s - %d)", c.name, (int)c.base);
    else if (c.base != 0)
        index = format("(uint8_t)(%s - 0x%" PRIx64 "ul)", c.name, c.base);
    return chance(g, 10) ? format("(%s - 1 - %s)", c.size, index) : index;
}

/* A variable from `least` to `least + 3`. */
static const char *small_variable(Generator *g, const char *stem, int least)
{
    const char *name = local_name(g, stem);

    /* One that varies within an outer loop would keep that from being jammed. */
    if (g->scope.loops > 0 && chance(g, 70))
        return format("(%d + (k & 3))", least);
    putf(&g->out, "int %s = %d + (%s & 3);\n", name, least, integer(g, 0).text);
    return name;
}

Counting count_along(Generator *g, Axis axis, bool may_keep_counter)
{
    static const int kinds[] = {
        [I8] = 1, [U8] = 1, [I16] = 1, [U16] = 1, [I32] = 5, [U32] = 3, [I64] = 2, [U64] = 4};
    Counter c = {.name = local_name(g, "i"), .size = SIZE_NAMES[axis]};
    const char *step = "1", *skip = NULL;

    c.kind = (Kind)weighted(g, kinds, COUNT_OF(kinds));
    c.is_usual = chance(g, 65);
    c.goes_down = chance(g, 40);
    c.tests_unequal = chance(g, 28);
    bool includes_bound = !c.tests_unequal && chance(g, 40);
    if (!c.tests_unequal && chance(g, 30))
        step = chance(g, 70) ? one_of(g, "2 3 4") : small_variable(g, "step", 1);
    if (!c.tests_unequal && chance(g, 25))
        skip = small_variable(g, "skip", 0);
    int below_base = equal(step, "1") && !skip ? 1 : LONGEST_STEP;
    c.base = choose_base(g, c, c.goes_down ? below_base : includes_bound);

    const char *type = NUMBERS[c.kind].name;
    const char *start = c.goes_down ? value_at(c, -1, true) : value_at(c, 0, false);
    if (skip)
        start = format("%s %c %s", start, c.goes_down ? '-' : '+', skip);
    Counting counting = {.index = index_of(g, c)};
    if (may_keep_counter && !c.is_usual && chance(g, 35)) {
        putf(&g->out, "%s %s;\n", type, c.name);
        counting.kept = c.name;
    }
    const char *test = test_of(g, c, includes_bound);
    counting.header = format("for (%s %s = %s; %s; %s)", counting.kept ? "" : type, c.name, start,
                             test, step_of(g, c, step));
    return counting;
}
