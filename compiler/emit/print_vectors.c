/* Prints vectorised code. Its text is the same for every instruction set, but C has no templates.
 * So it is printed for each, between the macros that give its words their meaning there. */
#include "emit/printer.h"

static bool same_shape(Shape a, Shape b)
{
    return a.bits == b.bits && a.parts == b.parts;
}

static const char *text_of_shape(Printer *p, Symbols symbols, Shape shape)
{
    Symbols entries = {0};
    Text before = p->out;

    EACH(symbol, symbols)
        if (same_shape(symbol->shape, shape))
            PUSH(entries, symbol);
    Symbols reached =
        reachable_within(entries, p->unit ? &p->unit->imported[shape_number(shape)] : &(Map){0});
    p->out = (Text){0};
    p->shape = shape;
    p->vector_math = (Strings){0};
    EACH(symbol, reached)
        if (symbol->scalar)
            print_definition(p, symbol);

    const char *math = join(p->vector_math, "\n");
    const char *text = format("%s%s%s", math, *math ? "\n\n" : "", string_of(&p->out));
    p->needs_vectors = true;
    p->needs_vector_math |= p->vector_math.count > 0;
    p->out = before;
    return text;
}

static void print_copy(Printer *p, const char *isa, const char *text)
{
    putf(&p->out, "#define UF_VECTOR_ISA %s\n%s#undef UF_VECTOR_ISA\n", isa, text);
}

static void print_shape(Printer *p, Symbols symbols, Shape shape)
{
    const char *text = text_of_shape(p, symbols, shape);

    putf(&p->out,
         "/* Your code in vectors, an element to a lane: see <ufunc/support/vectors.h>. */\n"
         "#define UF_VECTOR_BITS %d\n#define UF_VECTOR_PARTS %d\n",
         shape.bits, shape.parts);
    print_copy(p, "base", text);
    put(&p->out, "\n/* The same text again, for wider registers. */\n#ifdef __x86_64__\n");
    print_copy(p, "avx2", text);
    print_copy(p, "avx512", text);
    put(&p->out, "#endif\n#undef UF_VECTOR_BITS\n#undef UF_VECTOR_PARTS\n\n");
}

void print_vector_functions(Printer *p, Symbols symbols)
{
    Map printed = {0};

    EACH(symbol, symbols) {
        const char *key = format("%d %d", symbol->shape.bits, symbol->shape.parts);
        if (!symbol->shape.bits || map_get(&printed, key))
            continue;
        map_put(&printed, key, symbol);
        print_shape(p, symbols, symbol->shape);
    }
}
