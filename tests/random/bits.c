/* Constant tables, and puns. */
#include "random/generate.h"

static const char *entries(Generator *g, int count)
{
    Strings items = {0};

    for (int i = 0; i < count; i++)
        PUSH(items, format("%d", below(g, 200) - 60));
    return format("{%s}", join(items, ", "));
}

/* Their lengths are around those that fill one, two and four registers. */
Expression look_up(Generator *g, Kind least, Kind most, const char *index)
{
    static const int lengths[] = {2, 3, 4, 5, 8, 9, 15, 16, 17, 32, 33, 64, 65};
    Kind kind = (Kind)((int)least + below(g, (int)(most - least) + 1));
    int length = lengths[below(g, COUNT_OF(lengths))];
    const char *name = global_name(g, "table"), *first = entries(g, length);

    index = format("(uint32_t)%s %% %d", index, length);
    if (chance(g, 70)) {
        putf(&g->definitions, "static const %s %s[] = %s;\n", NUMBERS[kind].name, name, first);
        return (Expression){format("%s[%s]", name, index), kind};
    }
    putf(&g->definitions, "static const %s %s[2][%d] = {%s, %s};\n", NUMBERS[kind].name, name,
         length, first, entries(g, length));
    const char *row = g->scope.counter ? g->scope.counter : integer(g, 0).text;
    return (Expression){format("%s[%s & 1][%s]", name, row, index), kind};
}

/* The floating number is between 1 and 2 in size, so it is no NaN. */
void pun(Generator *g)
{
    bool is_wide = chance(g, 50);
    Kind word = is_wide ? U64 : U32, real = is_wide ? F64 : F32;
    const char *name = local_name(g, "pun"), *number = integer(g, 0).text;
    const char *bits = format(is_wide ? "%s * 0x9e3779b97f4a7c15ul >> 12 | 0x3fful << 52"
                                      : "(uint32_t)%s * 0x9e3779b9u >> 9 | 0x7fu << 23",
                              number);

    if (chance(g, 40)) {
        putf(&g->out, "%s %s = %s;\n%s %s_real;\n", NUMBERS[word].name, name, bits,
             NUMBERS[real].name, name);
        putf(&g->out, "memcpy(&%s_real, &%s, sizeof %s);\n%s_real *= -3;\n", name, name, name,
             name);
        putf(&g->out, "memcpy(&%s, &%s_real, sizeof %s);\n", name, name, name);
        add_to_hash(g, (Expression){name, word});
        return;
    }
    const char *part = one_of(g, is_wide ? "int8_t uint16_t int32_t uint32_t" : "uint8_t int16_t");
    putf(&g->out, "union { %s bits; %s real; %s parts[sizeof(%s) / sizeof(%s)]; } %s = {%s};\n",
         NUMBERS[word].name, NUMBERS[real].name, part, NUMBERS[word].name, part, name, bits);
    putf(&g->out, "%s.parts[0] = %s;\n%s.real *= -3;\n", name, integer(g, 0).text, name);
    const char *index = has(g, SUBSCRIPTS) ? condition(g, 0) : "1";
    add_to_hash(g, (Expression){format("(%s.bits + %s.parts[%s])", name, name, index), word});
}
