/* The parser of a gufunc's signature. What it accepts, spelled out again, must parse the same. */
#include "front/signature.h"
#include "fuzz/fuzz.h"

/* Parentheses count towards the limit on operators, so a long one cannot take more. */
enum { MAX_RESPELLED = 50 };

static const char *spell_length(const Node *length, int *operators)
{
    if (length->kind == N_INT) {
        require(length->integer >= 0);
        return format("%lld", (long long)length->integer);
    }
    if (length->kind == N_SYMBOL)
        return length->symbol->name;
    require(length->kind == N_BINARY);
    const char *op = op_spelling(length->op);
    require(is_one_of(op, "+ - * / % << >>"));
    ++*operators;
    const char *left = spell_length(KID(length, 0), operators);
    return format("(%s%s%s)", left, op, spell_length(KID(length, 1), operators));
}

static const char *spell(const WrittenSignature *signature, int *operators)
{
    Strings sides[2] = {{0}, {0}};

    require(signature->inputs <= signature->shapes.count);
    EACH(shape, signature->shapes) {
        Strings lengths = {0};
        EACH(dimension, shape)
            PUSH(lengths, format("%s%s", spell_length(dimension.length, operators),
                                 dimension.is_optional ? "?" : ""));
        PUSH(sides[shape_at >= signature->inputs], format("(%s)", join(lengths, ",")));
    }
    return format("%s->%s", join(sides[0], ","), join(sides[1], ","));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = substring((const char *)data, size);
    WrittenSignature first, second;
    int operators = 0;

    if (!parse_signature(text, (Loc){0}, &first)) {
        const char *spelled = spell(&first, &operators);
        require(strstr(text, "->"));
        if (operators <= MAX_RESPELLED) {
            require(!parse_signature(spelled, (Loc){0}, &second));
            require(equal(spell(&second, &operators), spelled));
        }
    }
    arena_release();
    return 0;
}
