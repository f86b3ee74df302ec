/* Follows a function in the order in which it runs, into its helpers, and keeps the set of the
 * object's bytes that every path so far has written. */
#include "analysis/first_use.h"

#include "analysis/uses.h"

enum {
    CELLS = 512,          /* into which the object is cut */
    MOST_STEPS = 2000000, /* after which the answer is the safe one */
};

typedef struct Written {
    uint64_t cells[CELLS / 64];
} Written;

/* Where in the object a pointer leads, or a part of it lies. */
typedef struct Span {
    bool is_inside;    /* else it has nothing to do with the object */
    int64_t at;        /* -1 if that is not known, */
    int64_t low, high; /* and then it is somewhere between these */
} Span;

/* The ways out of the statements in hand. Each holds what all jumps of its kind had written. */
typedef struct Exits {
    Written *returns, *breaks, *gotos;
    const Written *cases; /* at the top of the switch */
} Exits;

typedef struct Follower {
    int64_t cell; /* bytes in each */
    Map spans;    /* of the pointer variables */
    Symbols calling;
    Written written;
    Exits exits;
    bool fills; /* a loop is running */
    int steps;
    bool reads_first;
} Follower;

static const Span OUTSIDE = {0};

/* On a path that nothing takes, all is as good as written. */
static Written everything(void)
{
    Written all;

    memset(&all, 0xFF, sizeof all);
    return all;
}

static void meet(Written *into, const Written *other)
{
    for (int i = 0; i < COUNT_OF(into->cells); i++)
        into->cells[i] &= other->cells[i];
}

static void touch(Follower *f, Span span, int64_t size, bool writes)
{
    bool is_exact = span.at >= 0 && size > 0;
    int64_t low = is_exact ? span.at : span.low, high = is_exact ? span.at + size : span.high;

    for (int64_t i = low / f->cell; span.is_inside && i * f->cell < high && i < CELLS; i++) {
        uint64_t *word = &f->written.cells[i / 64], bit = (uint64_t)1 << i % 64;
        if (writes)
            *word |= bit;
        else
            f->reads_first |= !(*word & bit);
    }
}

static Span moved(Span span, const Node *steps, int64_t size)
{
    int64_t at = steps->kind == N_INT && steps->integer < INT32_MAX && span.at >= 0
                     ? span.at + steps->integer * size
                     : -1;

    span.at = at >= span.low && at < span.high ? at : -1;
    return span;
}

static Span follow(Follower *f, Node *node);

/* Evaluates what it takes to find an object, and does not touch that. */
static Span locate(Follower *f, Node *object)
{
    if (object->kind == N_MEMBER) {
        Span whole = locate(f, WHOLE(object));
        whole.at += whole.at >= 0 ? object->field->offset : 0;
        return whole;
    }
    if (object->kind == N_INDEX) {
        Span start = follow(f, POINTER(object));
        follow(f, INDEX(object));
        return moved(start, without_widening(INDEX(object)), object->type->size);
    }
    if (is_unary(object, OP_DEREFERENCE))
        return follow(f, OPERAND(object));
    if (is_unary(object, OPS_PART))
        return locate(f, OPERAND(object));
    if (object->kind != N_SYMBOL)
        follow(f, object);
    return OUTSIDE;
}

static Span address_of(Follower *f, Node *object)
{
    Span span = locate(f, object);

    if (span.at >= 0 && object->type->kind == TY_ARRAY && span.at + object->type->size < span.high)
        span.high = span.at + object->type->size;
    if (span.at >= 0 && object->type->kind == TY_ARRAY)
        span.low = span.at;
    return span;
}

static void bind(Follower *f, const Symbol *variable, Span span)
{
    Span *held = map_at(&f->spans, variable);

    if (!held && span.is_inside)
        map_set(&f->spans, variable, held = NEW(Span));
    if (held)
        *held = span;
}

static Span follow_update(Follower *f, Node *update)
{
    Node *target = TARGET(update);
    Span value = update->kind == N_ASSIGN ? follow(f, VALUE(update)) : OUTSIDE;

    if (target->kind == N_SYMBOL) {
        if (!is_assignment(update)) {
            value = follow(f, target);
            value.at = -1;
        }
        bind(f, target->symbol, value);
        return value;
    }
    Span place = locate(f, target);
    if (!is_assignment(update))
        touch(f, place, target->type->size, false);
    if (place.at >= 0 || f->fills)
        touch(f, place, target->type->size, true);
    return value;
}

static void follow_body(Follower *f, const Symbol *function)
{
    Written returns = everything(), gotos = everything();
    Exits outer = f->exits;

    f->exits = (Exits){.returns = &returns, .gotos = &gotos};
    PUSH(f->calling, (Symbol *)function);
    follow(f, function->body);
    f->calling.count--;
    meet(&f->written, &returns);
    f->exits = outer;
}

static Span follow_call(Follower *f, Node *call)
{
    const Symbol *callee = call->kind == N_CALL ? callee_of(call) : NULL;
    bool is_open = callee && callee->body && !has_symbol(f->calling, callee), is_concerned = false;
    int count = call->kids.count - first_argument(call);
    Span *spans = NEW_ARRAY(Span, count + 1);

    for (int i = 0; i < count; i++) {
        spans[i] = follow(f, ARGUMENT(call, i));
        is_concerned |= spans[i].is_inside;
    }
    for (int i = 0; is_concerned && is_open && i < callee->params.count; i++)
        bind(f, callee->params.items[i], spans[i]);
    if (is_concerned && is_open)
        follow_body(f, callee);
    for (int i = count - 1; !is_open && i >= 0; i--)
        touch(f, spans[i], 0, call->kind == N_BUILTIN && writes_argument(call, i));
    spans[0].at = -1;
    return is_pointer(call->type) ? spans[0] : OUTSIDE;
}

static Span follow_choice(Follower *f, Node *choice)
{
    follow(f, CONDITION(choice));
    Written before = f->written;
    Span first = follow(f, THEN(choice));
    Written after = f->written;
    f->written = before;
    Span second = follow(f, ELSE(choice));
    meet(&f->written, &after);
    first = first.is_inside ? first : second;
    first.at = -1;
    return first;
}

static bool is_default(const Node *node)
{
    return node->kind == N_CASE && !VALUE(node);
}

/* A loop or a switch. */
static void follow_breakable(Follower *f, Node *node)
{
    Written breaks = everything(), top;
    Exits outer = f->exits;
    bool was_filling = f->fills;

    f->exits.breaks = &breaks;
    f->fills |= is_loop(node);
    if (node->kind == N_SWITCH) {
        follow(f, VALUE(node));
        top = f->written;
        f->exits.cases = &top;
        follow(f, BODY(node));
        if (!find_node(BODY(node), is_default))
            meet(&breaks, &top);
    } else if (node->kind == N_DO) {
        follow(f, BODY(node));
        follow(f, CONDITION(node));
    } else {
        follow(f, START(node));
        follow(f, CONDITION(node));
        follow(f, BODY(node));
        follow(f, STEP(node));
    }
    meet(&f->written, &breaks);
    f->fills = was_filling;
    f->exits = outer;
}

static void jump(Follower *f, Written *destination)
{
    meet(destination, &f->written);
    f->written = everything();
}

static Span follow_sum(Follower *f, Node *sum)
{
    int side = is_pointer(RIGHT(sum)->type);
    Span start = follow(f, KID(sum, side));

    follow(f, KID(sum, !side));
    if (sum->op != OP_ADD)
        start.at = -1;
    return moved(start, without_widening(KID(sum, !side)), sum->type->base->size);
}

/* Gives where the node's value leads, if it is a pointer. */
static Span follow(Follower *f, Node *node)
{
    Span last = OUTSIDE;

    if (!node || f->reads_first || (f->reads_first = ++f->steps > MOST_STEPS))
        return OUTSIDE;
    if (node->kind == N_SYMBOL)
        return map_at(&f->spans, node->symbol) ? *(Span *)map_at(&f->spans, node->symbol) : OUTSIDE;
    if (takes_address(node))
        return address_of(f, OPERAND(node));
    if (is_update(node))
        return follow_update(f, node);
    if (node->kind == N_CALL || node->kind == N_BUILTIN)
        return follow_call(f, node);
    if (node->kind == N_IF || node->kind == N_CHOICE)
        return follow_choice(f, node);
    if (is_binary(node, OPS_SUM) && is_pointer(node->type))
        return follow_sum(f, node);
    if (node->kind == N_MEMBER || node->kind == N_INDEX || is_unary(node, OP_DEREFERENCE)) {
        touch(f, locate(f, node), node->type->size, false);
        return OUTSIDE;
    }
    if (is_loop(node) || node->kind == N_SWITCH) {
        follow_breakable(f, node);
        return OUTSIDE;
    }
    if (node->kind == N_LABEL || node->kind == N_CASE)
        meet(&f->written, node->kind == N_LABEL ? f->exits.gotos : f->exits.cases);
    EACH(kid, node->kids)
        last = follow(f, kid);
    if (node->kind == N_DECLARE)
        bind(f, node->symbol, last);
    else if (node->kind == N_RETURN || node->kind == N_GOTO)
        jump(f, node->kind == N_RETURN ? f->exits.returns : f->exits.gotos);
    else if (node->kind == N_BREAK || node->kind == N_CONTINUE)
        meet(f->exits.breaks, &f->written);
    return !node->type || is_pointer(node->type) ? last : OUTSIDE;
}

bool seems_to_read_first(const Symbol *function, const Symbol *pointer, int64_t bytes)
{
    int64_t size = bytes > 0 ? bytes : CELLS;
    Follower f = {.cell = (size + CELLS - 1) / CELLS};

    bind(&f, pointer, (Span){true, 0, 0, size});
    follow_body(&f, function);
    return f.reads_first;
}
