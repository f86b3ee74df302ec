/* Each rule of the normal form can be broken, and the check then says which. */
#include "support/listed.h"
#include "tree/inspect.h"

static Node *local_of(const Type *type, bool is_in_memory)
{
    Symbol *local = make_local("v", type, NOWHERE);

    local->is_in_memory = is_in_memory;
    return refer_to(local);
}

static Node *variable(void)
{
    return local_of(&int_type, false);
}

static Node *array(bool is_in_memory)
{
    return local_of(array_of(&int_type, 2), is_in_memory);
}

static Node *pointee(const Type *type)
{
    return make_unary(OP_DEREFERENCE, type, local_of(pointer_to(type), false));
}

static Node *call_with(Node *argument)
{
    return make_node(N_CALL, &int_type, NOWHERE, refer_to(void_function("g", NOWHERE)), argument);
}

static Node *applied(Op op, Node *right)
{
    return make_binary(op, &int_type, variable(), right);
}

static Node *assigned(Node *value)
{
    return make_assignment(variable(), value);
}

static Node *jump(void)
{
    return with_text(make_leaf(N_GOTO, NULL, NOWHERE), "out");
}

#define statement(kind, ...) make_node(kind, NULL, NOWHERE, __VA_ARGS__)
#define block(...) statement(N_BLOCK, __VA_ARGS__)

static Node *region(Node *inside)
{
    return with_text(statement(N_REGION, block(inside)), "out");
}

static Node *declaration(Node *value)
{
    return make_declaration(variable()->symbol, value);
}

/* Of a function with these statements. */
#define verdict(...) verdict_on(block(__VA_ARGS__))

static const char *verdict_on(Node *body)
{
    Breach breach = check_normal_form(&(Symbol){.body = body});

    return breach.node ? breach.why : "sound";
}

TEST(a_normal_form_passes)
{
    Node *leave = statement(N_IF, applied(OP_AND, variable()), block(jump()),
                            block(assigned(call_with(array(true)))));

    ck_assert_str_eq(verdict(declaration(NULL), assigned(pointee(&int_type)),
                             region(statement(N_LOOP, NULL, NULL, NULL, block(leave))),
                             statement(N_RETURN, variable())),
                     "sound");
}

TEST(statements_have_their_places)
{
    const char *why = "may not stand here";

    ck_assert_str_eq(verdict(declaration(variable())), why);
    ck_assert_str_eq(verdict(assigned(variable()), declaration(NULL)), why);
    ck_assert_str_eq(verdict(statement(N_RETURN, variable()), assigned(variable())), why);
    ck_assert_str_eq(verdict(region(make_leaf(N_BREAK, NULL, NOWHERE))), why);
}

TEST(control_has_few_forms)
{
    Node *body = block(assigned(variable()));

    ck_assert_str_eq(verdict(statement(N_IF, variable(), body, NULL)), "lacks a block");
    ck_assert_str_eq(verdict(statement(N_LOOP, NULL, variable(), NULL, body)), "has a header");
    ck_assert_str_eq(verdict(region(jump()), jump()), "does not leave a region that it is in");
}

TEST(an_effect_stands_alone)
{
    const char *why = "may not be inside an expression";

    ck_assert_str_eq(verdict(make_update(OP_ADD, variable(), variable())),
                     "is not a plain assignment");
    ck_assert_str_eq(verdict(assigned(assigned(variable()))), why);
    ck_assert_str_eq(verdict(assigned(applied(OP_ADD, call_with(variable())))), why);
    ck_assert_str_eq(verdict(assigned(applied(OP_COMMA, variable()))), why);
}

TEST(what_may_be_skipped_is_harmless)
{
    const char *why = "may skip what is not harmless";
    Node *choice = make_node(N_CHOICE, &int_type, NOWHERE, variable(), variable(),
                             applied(OP_ADD, variable()));

    ck_assert_str_eq(verdict(assigned(applied(OP_OR, pointee(&int_type)))), why);
    ck_assert_str_eq(verdict(assigned(choice)), why);
}

TEST(a_variable_is_one_number_with_no_address)
{
    ck_assert_str_eq(verdict(call_with(make_address(variable()))),
                     "wants the address of a variable");
    ck_assert_str_eq(verdict(assigned(local_of(&long_double_type, false))),
                     "is too large for a variable");
}

TEST(only_a_local_in_memory_is_used_whole)
{
    const char *why = "is passed whole, but is no local in memory";

    ck_assert_str_eq(verdict(make_assignment(array(true), array(true))), "uses an object whole");
    ck_assert_str_eq(verdict(call_with(pointee(array(true)->type))), why);
    ck_assert_str_eq(verdict(statement(N_RETURN, array(false))), why);
}
