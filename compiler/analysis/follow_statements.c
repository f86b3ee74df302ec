/* Branches, loops and jumps, for find_overreach. */
#include "analysis/follower.h"

enum {
    SURE_TURNS = 17, /* of a loop that are run one by one, while none could have been the last */
    OPEN_TURNS = 2,  /* and once one could */
};

Known follow_test(Follower *f, const Node *condition)
{
    Known test = known_cast(follow_value(f, condition), &bool_type);

    if (test.kind == TRUTH)
        f->now.compared |= test.value;
    f->traced_tests += test.kind == NUMBER && test.is_traced;
    return test.kind == TRUTH && test.value & f->now.tested ? (Known){0} : test;
}

void take_branch(Follower *f, Known test)
{
    f->now.is_doubtful |= test.kind == NOTHING;
    if (test.kind != NUMBER)
        f->now.tested |= f->now.compared;
}

/* The doubt that a statement brought ends with it, if all the ways through it meet again. */
static void rejoin(Follower *f, const Node *statement, Knowledge before, Knowledge other)
{
    f->now = knowledge_of_both(f->now, other);
    if (f->now.is_doubtful && before.is_reached && !before.is_doubtful && !may_leave(statement))
        f->now.is_doubtful = false;
}

static Known follow_arm(Follower *f, const Node *choice, Knowledge start, bool is_taken, Node *arm)
{
    f->now = start;
    f->now.is_reached &= is_taken;
    if (choice->kind == N_CHOICE && f->now.is_reached && arm)
        return follow_value(f, arm);
    follow(f, arm);
    return (Known){0};
}

Known follow_choice(Follower *f, const Node *choice)
{
    Knowledge before = f->now;
    Known test = follow_test(f, CONDITION(choice));

    take_branch(f, test);
    Knowledge start = f->now;
    Known then = follow_arm(f, choice, start, test.kind != NUMBER || test.value, THEN(choice));
    Knowledge after_then = f->now;
    Known other = follow_arm(f, choice, start, test.kind != NUMBER || !test.value, ELSE(choice));
    rejoin(f, choice, before, after_then);
    return test.kind == NUMBER ? traced_if(test.is_traced, test.value ? then : other)
                               : known_of_both(then, other);
}

static void jump(Follower *f, Knowledge *to)
{
    if (to)
        *to = knowledge_of_both(*to, f->now);
    f->now.is_reached = false;
}

/* Loops */

static void test_loop(Follower *f, const Node *loop)
{
    if (!CONDITION(loop) || !f->now.is_reached)
        return;
    Known test = follow_test(f, CONDITION(loop));
    take_branch(f, test);
    if (test.kind == NUMBER && test.value)
        return;
    jump(f, f->jumps.broken);
    f->now.is_reached = test.kind != NUMBER;
}

static void follow_turn(Follower *f, const Node *loop)
{
    *f->jumps.continued = (Knowledge){0};
    if (loop->kind == N_LOOP)
        test_loop(f, loop);
    follow(f, BODY(loop));
    f->now = knowledge_of_both(f->now, *f->jumps.continued);
    if (loop->kind == N_LOOP)
        follow(f, STEP(loop));
    else
        test_loop(f, loop);
}

static bool has_time(const Follower *f)
{
    return f->steps < MAX_STEPS && f->calls < MAX_CALLS / 2 && !f->found.node;
}

/* Grows less as Knowledge does. */
static int weight_of(Knowledge knowledge)
{
    int weight = 0;

    EACH(cell, knowledge.cells)
        weight += cell.value.kind == WITHIN ? 1 : 2;
    return weight;
}

/* Forgets what the turns change, until what is left holds for them all. */
static void follow_other_turns(Follower *f, const Node *loop)
{
    Knowledge start;

    do {
        f->now.is_doubtful = true;
        if (!has_time(f))
            f->now.cells = (Cells){0};
        start = f->now;
        follow_turn(f, loop);
        f->now = knowledge_of_both(start, f->now);
    } while (weight_of(f->now) < weight_of(start));
    f->now.is_reached = false;
}

/* Each of the first turns may test an input anew, as `i < n` does. */
static void follow_loop(Follower *f, const Node *loop)
{
    Jumps outer = f->jumps;
    Knowledge broken = {0}, continued = {0};

    if (loop->kind == N_LOOP)
        follow(f, START(loop));
    Knowledge before = f->now;
    f->jumps.broken = &broken;
    f->jumps.continued = &continued;
    for (int turn = 0; f->now.is_reached && !f->now.is_doubtful && has_time(f) &&
                       turn < (f->now.tested == before.tested ? SURE_TURNS : OPEN_TURNS);
         turn++) {
        f->now.tested = before.tested;
        f->now.compared = before.compared;
        follow_turn(f, loop);
    }
    if (f->now.is_reached || has_entry(loop))
        follow_other_turns(f, loop);
    f->jumps = outer;
    rejoin(f, loop, before, broken);
}

/* Switches */

static bool has_case(const Node *statement, Known value)
{
    for (; statement->kind == N_CASE; statement = BODY(statement)) {
        const Node *first = VALUE(statement),
                   *last = LAST_VALUE(statement) ? LAST_VALUE(statement) : first;
        if (first ? value.kind == NUMBER && first->integer <= value.value &&
                        value.value <= last->integer
                  : value.kind == NOTHING)
            return true;
    }
    return false;
}

/* The position in a block of the case for `value`, or else of the default; or else its end. */
static int case_for(const Node *block, Known value)
{
    EACH(statement, block->kids)
        if (has_case(statement, value))
            return statement_at;
    return value.kind == NOTHING ? block->kids.count : case_for(block, (Known){0});
}

static bool has_plain_cases(const Node *body)
{
    EACH(statement, body->kids) {
        while (statement && statement->kind == N_CASE)
            statement = BODY(statement);
        if (statement && has_entry(statement))
            return false;
    }
    return body->kind == N_BLOCK;
}

static void follow_switch(Follower *f, const Node *statement)
{
    const Node *body = BODY(statement);
    Jumps outer = f->jumps;
    Knowledge before = f->now, broken = {0};
    Known value = follow_value(f, VALUE(statement));
    bool is_known = value.kind == NUMBER && has_plain_cases(body);
    bool is_free = value.kind == INPUT && !(value.value & f->now.tested);

    f->traced_tests += is_known && value.is_traced;
    f->now.compared |= is_free ? value.value : 0;
    take_branch(f, is_known || is_free ? value : (Known){0});
    Knowledge start = f->now;
    f->jumps.broken = &broken;
    f->jumps.switched = is_known ? NULL : &start;
    if (is_known) {
        for (int i = case_for(body, value); i < body->kids.count; i++)
            follow(f, KID(body, i));
    } else {
        jump(f, &broken);
        follow(f, body);
    }
    f->jumps = outer;
    rejoin(f, statement, before, broken);
}

static void follow_return(Follower *f, const Node *statement)
{
    Known value = VALUE(statement) ? follow_value(f, VALUE(statement)) : (Known){0};

    *f->jumps.result =
        f->jumps.returned->is_reached ? known_of_both(*f->jumps.result, value) : value;
    jump(f, f->jumps.returned);
}

void follow(Follower *f, const Node *statement)
{
    if (!statement || (!f->now.is_reached && !has_entry(statement)))
        return;
    if (statement->type) {
        follow_value(f, statement);
        return;
    }
    switch (statement->kind) {
    case N_DECLARE:
        follow_definition(f, statement->symbol,
                          INITIALISER(statement) ? follow_value(f, INITIALISER(statement))
                                                 : (Known){0});
        break;
    case N_IF:
        follow_choice(f, statement);
        break;
    case N_SWITCH:
        follow_switch(f, statement);
        break;
    case N_LOOP:
    case N_DO:
        follow_loop(f, statement);
        break;
    case N_CASE:
        if (f->jumps.switched)
            f->now = knowledge_of_both(f->now, *f->jumps.switched);
        follow(f, BODY(statement));
        break;
    case N_LABEL: /* we do not know from where */
        f->now = (Knowledge){true, true, .compared = -1, .tested = -1};
        follow(f, BODY(statement));
        break;
    case N_RETURN:
        follow_return(f, statement);
        break;
    case N_BREAK:
    case N_CONTINUE:
        jump(f, statement->kind == N_BREAK ? f->jumps.broken : f->jumps.continued);
        break;
    case N_GOTO:
        jump(f, NULL);
        break;
    default:
        EACH(kid, statement->kids)
            follow(f, kid);
        if (statement->kind != N_BLOCK)
            f->now.cells = (Cells){0};
    }
}
