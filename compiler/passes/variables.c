/* The variables that code declares and changes, and loops that count. */
#include "passes/access.h"

bool has_symbol(Symbols symbols, const Symbol *symbol)
{
    EACH(other, symbols)
        if (other == symbol)
            return true;
    return false;
}

void add_symbol(Symbols *symbols, Symbol *symbol)
{
    if (symbol && !has_symbol(*symbols, symbol))
        PUSH(*symbols, symbol);
}

Symbol *variable_of(const Node *object)
{
    while (object->kind == N_MEMBER)
        object = KID(object, 0);
    return object->kind == N_SYMBOL && object->symbol->kind == SYM_LOCAL ? object->symbol : NULL;
}

bool is_store(const Node *node)
{
    return is_update(node) && !variable_of(KID(node, 0));
}

static void note_declared(Node *node, void *found)
{
    add_symbol(found, node->kind == N_DECLARE ? node->symbol : NULL);
}

static void note_assigned(Node *node, void *found)
{
    add_symbol(found, is_update(node) ? variable_of(KID(node, 0)) : NULL);
}

Symbol *exposed_by(const Node *node)
{
    return takes_address(node) ? variable_of(KID(node, 0)) : NULL;
}

static void note_exposed(Node *node, void *found)
{
    add_symbol(found, exposed_by(node));
}

static Symbols collect(const Node *node, void (*note)(Node *, void *))
{
    Symbols found = {0};

    walk((Node *)node, note, &found);
    return found;
}

Symbols declared_in(const Node *node)
{
    return collect(node, note_declared);
}

Symbols assigned_in(const Node *node)
{
    return collect(node, note_assigned);
}

Symbols exposed_in(const Node *node)
{
    return collect(node, note_exposed);
}

int mentions(const Node *node, const Symbol *symbol)
{
    int count = node && node->kind == N_SYMBOL && node->symbol == symbol;

    for (int i = 0; node && i < node->kids.count; i++)
        count += mentions(KID(node, i), symbol);
    return count;
}

/* Whether it is the counter, which C may have converted to a type that is no narrower. */
static bool is_counter(Node *node, const Count *count)
{
    if (node->kind == N_CAST && node->type->kind == TY_INT &&
        node->type->size >= KID(node, 0)->type->size)
        node = without_widening(KID(node, 0));
    return node->kind == N_SYMBOL && node->symbol == count->counter;
}

static bool read_start(const Node *start, Count *count)
{
    count->is_declared = start->kind == N_DECLARE;
    if (!count->is_declared && !(is_op(start, N_ASSIGN, "=") && KID(start, 0)->kind == N_SYMBOL))
        return false;
    count->counter = count->is_declared ? start->symbol : KID(start, 0)->symbol;
    count->start = KID(start, !count->is_declared);
    return count->start && count->start->kind != N_INIT && count->counter->kind == SYM_LOCAL &&
           count->counter->type->kind == TY_INT && count->counter->type->size <= 8;
}

static bool read_step(Node *step, Count *count)
{
    if (!is_update(step) || !is_counter(KID(step, 0), count))
        return false;
    if (is_op(step, N_ASSIGN, "=")) {
        step = KID(step, 1)->kind == N_CAST ? KID(KID(step, 1), 0) : KID(step, 1);
        if (step->kind != N_BINARY || !is_counter(KID(step, 0), count))
            return false;
    }
    count->goes_down = step->text[0] == '-';
    count->step = step->kids.count == 1 ? make_number(&int_type, 1, step->loc) : KID(step, 1);
    return strchr("+-", step->text[0]) && is_integer(count->step->type) &&
           count->step->type->size <= 8 && (count->step->kind != N_INT || count->step->integer > 0);
}

static bool read_test(const Node *test, Count *count)
{
    if (test->kind != N_BINARY || !is_one_of(test->text, "< <= > >= !="))
        return false;
    int side = is_counter(KID(test, 1), count);
    bool is_below = (test->text[0] == '<') != side;
    count->bound = KID(test, !side);
    count->includes_bound = is_one_of(test->text, "<= >=");
    count->ends_on_bound = equal(test->text, "!=");

    const Type *own = count->counter->type, *compared = count->bound->type;
    if (!is_counter(KID(test, side), count) || compared->kind != TY_INT || compared->size > 8)
        return false;
    if (count->ends_on_bound)
        return count->step->kind == N_INT && count->step->integer == 1;
    /* A narrow counter that wraps to a negative number would compare as a huge one. */
    if (!own->is_unsigned && own->size < int_type.size && compared->is_unsigned)
        return false;
    return is_below != count->goes_down;
}

bool read_count(const Node *loop, Count *count)
{
    if (loop->kind != N_LOOP || !KID(loop, 0) || !KID(loop, 1) || !KID(loop, 2) ||
        !read_start(KID(loop, 0), count) || !read_step(KID(loop, 2), count) ||
        !read_test(KID(loop, 1), count) || has_effects(count->start) || has_effects(count->bound) ||
        has_effects(count->step))
        return false;

    Symbols changed = assigned_in(KID(loop, 3)), exposed = exposed_in(KID(loop, 3));
    EACH(variable, exposed)
        if (variable->own.bits & (USE_WRITE | USE_ESCAPE) && is_real(variable->type))
            add_symbol(&changed, variable);
    if (has_symbol(changed, count->counter))
        return false;
    add_symbol(&changed, count->counter);
    EACH(variable, changed)
        if (mentions(count->bound, variable) || mentions(count->step, variable))
            return false;
    return true;
}
