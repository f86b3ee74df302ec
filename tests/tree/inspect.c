/* The verifier finds what a careless pass would leave behind. */
#include "tree/inspect.h"
#include "support/listed.h"

#include <stdlib.h>

/* int f(int n) { int twice = n + n; return twice; } */
typedef struct Sample {
    Program program;
    Node *body, *sum, *result;
} Sample;

static Sample new_sample(void)
{
    static const Type type = {.kind = TY_FUNCTION, .base = &int_type};
    Symbol *n = make_local("n", &int_type, NOWHERE),
           *twice = make_local("twice", &int_type, NOWHERE);
    Sample s = {.sum = make_binary(OP_ADD, &int_type, refer_to(n), refer_to(n)),
                .result = make_node(N_RETURN, NULL, NOWHERE, refer_to(twice))};
    Loop *loop = NEW(Loop);

    loop->function = function_like(&(Symbol){.type = &type}, "f");
    loop->function->body = s.body =
        make_node(N_BLOCK, NULL, NOWHERE, make_declaration(twice, s.sum), s.result);
    PUSH(loop->function->params, n);
    PUSH(s.program.loops, loop);
    return s;
}

/* `breach` is NULL if there should be none. */
static void assert_verdict(const Sample *s, const char *breach)
{
    char *messages;
    size_t length;
    Diag diag = {.stream = open_memstream(&messages, &length)};

    ck_assert_int_eq(verify_program(&s->program, "careless", &diag), breach == NULL);
    ck_assert_int_eq(fclose(diag.stream), 0);
    if (breach) {
        assert_contains(messages, "after the pass 'careless'");
        assert_contains(messages, breach);
    }
    free(messages);
}

TEST(a_sound_tree_passes_and_is_dumped)
{
    Sample s = new_sample();

    assert_verdict(&s, NULL);
    ck_assert_str_eq(dump_program(&s.program), "function f : ()int\n"
                                               "  parameter n : int\n"
                                               "  block\n"
                                               "    declare twice : int\n"
                                               "      binary + : int\n"
                                               "        symbol n : int\n"
                                               "        symbol n : int\n"
                                               "    return\n"
                                               "      symbol twice : int\n");
}

TEST(a_missing_operand_is_a_breach)
{
    Sample s = new_sample();

    s.sum->kids.count--;
    assert_verdict(&s, "this binary in 'f' has the wrong parts");
}

TEST(a_statement_in_place_of_a_value_is_a_breach)
{
    Sample s = new_sample();

    VALUE(s.result) = make_leaf(N_BREAK, NULL, NOWHERE);
    assert_verdict(&s, "this return in 'f' has the wrong parts");
}

TEST(an_operator_of_the_wrong_kind_is_a_breach)
{
    Sample s = new_sample();

    s.sum->op = OP_NEGATE;
    assert_verdict(&s, "another number of operands");
}

TEST(a_missing_conversion_is_a_breach)
{
    Sample s = new_sample();

    RIGHT(s.sum) = make_number(&long_type, 1, NOWHERE);
    assert_verdict(&s, "operands of different types");
}

TEST(a_use_outside_its_scope_is_a_breach)
{
    Sample s = new_sample();

    KID(s.body, 0) = make_node(N_BLOCK, NULL, NOWHERE, KID(s.body, 0));
    assert_verdict(&s, "names 'twice', which is not in scope");
}

int main(void)
{
    return run_listed("tree", add_case);
}
