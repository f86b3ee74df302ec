/* The loop moves into a function that runs any span of it. The runtime cuts a long loop into
 * segments, and calls a second function for each. A third folds their reductions.
 *
 *                                          void span(int from, int bound, double *total, ...);
 *     #pragma omp simd reduction(+ : s)    void segment(variables, first, end, partials)
 *     for (i = 0; i < n; i++)         =>       { *partials = 0; span(first, end, partials, ...); }
 *         s += x[i];                       void fold(variables, partials) { s += *partials; }
 *
 *                                          if (it is short || !uf_spread(segment, fold, ...))
 *                                              span(0, n, &s, ...);
 */
#include "simd/spread.h"

#include "analysis/work.h"
#include "loops/outline.h"
#include "lower/lower.h"

#include <ufunc/abi_cores.h>

/* The totals of a reduction, of which a variable has one. */
typedef struct Totals {
    Reduced each;   /* its variable stands for one of them */
    int argument;   /* of the span, which points to them */
    Symbol *bytes;  /* that they take */
    Symbol *before; /* a variable's value before the loop; NULL for an array */
} Totals;

struct Spreading {
    Symbol *function;
    Node *block, *loop; /* the one ends with the other */
    Partition partition;
    Count count; /* with the two variables */
    Node *cycles;

    Outline span;
    Symbol *trips;
    Symbols arguments; /* a variable for each of the span's */
    LIST(Totals) totals;
    Symbols variables; /* that the runtime hands on: all of the above */
};

static Node *number(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Symbol *add_variable(Node *block, const char *name, Node *value)
{
    Symbol *variable = make_local(name, unqualified(value->type), block->loc);

    PUSH(block->kids, make_declaration(variable, value));
    return variable;
}

/* The first step */

static void note_integer(Node *node, void *found)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL && is_integer(node->type))
        add_symbol(found, node->symbol);
}

static Work work_of_loop(const Symbol *function, Node *loop)
{
    Symbols all = {0}, known = {0}, declared = declared_in(loop), assigned = assigned_in(loop);

    walk(loop, note_integer, &all);
    EACH(variable, all)
        if (!has_symbol(declared, variable) && !has_symbol(assigned, variable))
            PUSH(known, variable);
    return work_of(function, loop, known, SCALAR_CYCLES, (Vectors){0});
}

/* Whether a segment can end where the counter has some value, as it cannot if that wraps around. */
static bool has_plain_step(Count count)
{
    enum { LONGEST_STEP = 1 << 16 };

    return count.step->kind == N_INT && count.step->integer <= LONGEST_STEP &&
           (count.step->integer == 1 || count.counter->type->size >= 4);
}

Spreading *prepare_to_spread(Symbol *function, Node *loop, bool is_forced)
{
    Spreading *s = NEW(Spreading);

    if (partition_for_threads(function, loop, &s->partition) ||
        !has_plain_step(s->partition.counts.items[0]))
        return NULL;
    Work work = work_of_loop(function, loop);
    if (!is_forced && work.is_certain && work.formula->kind == N_FLOAT &&
        work.formula->real < UF_SPREAD_CYCLES * UF_VECTOR_GAIN)
        return NULL;

    Count count = s->partition.counts.items[0];
    Node *block = make_leaf(N_BLOCK, NULL, loop->loc), *own = NEW(Node);
    int side = RIGHT(CONDITION(loop)) == count.bound;
    *own = *loop;
    KID(START(own), !count.is_declared) = refer_to(add_variable(block, "from", count.start));
    KID(CONDITION(own), side) = refer_to(add_variable(block, "bound", count.bound));
    count.start = copy_tree(KID(START(own), !count.is_declared));
    count.bound = copy_tree(KID(CONDITION(own), side));
    PUSH(block->kids, own);
    *loop = *block;

    s->function = function;
    s->block = loop;
    s->loop = own;
    s->count = count;
    s->cycles = make_binary(OP_MULTIPLY, &double_type, work_of_loop(function, own).formula,
                            make_real(&double_type, 1.0 / UF_VECTOR_GAIN, loop->loc));
    if (is_forced)
        s->cycles = make_real(&double_type, 1e9, loop->loc);
    return s;
}

/* The span */

/* So that it is printed after the vector code, which it calls. */
static Symbol *finished(Symbol *function)
{
    function->variant = VARIANT_SIMD;
    return function;
}

static void add_variable_totals(Spreading *s, Reduced reduced, Node *body, Node *after)
{
    Symbol *variable = reduced.variable;
    Symbol *total = add_variable(s->block, "total", refer_to(variable));
    Node *own = make_pointee(pass_in(&s->span, "total", make_address(refer_to(total))));

    PUSH(s->totals, {reduced, s->span.function->params.count - 1,
                     add_variable(s->block, "bytes", number(variable->type->size)),
                     add_variable(s->block, "before", refer_to(variable))});
    PUSH(body->kids, make_declaration(variable, own));
    PUSH(after->kids, make_assignment(copy_tree(own), refer_to(variable)));
}

static void add_array_totals(Spreading *s, ReducedArray reduced)
{
    Symbol holder = {.body = convert(copy_tree(reduced.bytes), &long_type)};
    int argument = 0;

    lower_arithmetic(&holder); /* a marking is not part of the tree that the passes rewrite */
    while (!mentions(ARGUMENT(s->span.call, argument), reduced.array))
        argument++;
    PUSH(s->totals, {reduced.each, argument, add_variable(s->block, "bytes", holder.body), NULL});
}

/* Its first two parameters are the start and the bound. */
static void make_span(Spreading *s)
{
    Loc loc = s->block->loc;
    Node *body = make_leaf(N_BLOCK, NULL, loc), *after = make_leaf(N_BLOCK, NULL, loc);

    s->span = begin_outline(format("%s_span", s->function->name), loc);
    PUSH(body->kids, make_declaration(s->count.start->symbol,
                                      pass_in(&s->span, "first", copy_tree(s->count.start))));
    PUSH(body->kids, make_declaration(s->count.bound->symbol,
                                      pass_in(&s->span, "last", copy_tree(s->count.bound))));
    if (!s->count.is_declared)
        PUSH(body->kids, make_declaration(s->count.counter, NULL));
    EACH(variable, s->partition.privates)
        PUSH(body->kids, make_declaration(variable, NULL));
    EACH(reduced, s->partition.reductions)
        add_variable_totals(s, reduced, body, after);
    PUSH(body->kids, s->loop);
    PUSH(body->kids, after);
    finish_outline(&s->span, copy_tree(body));
    finished(s->span.function);
    EACH(reduced, s->partition.arrays)
        add_array_totals(s, reduced);
}

/* What the runtime calls */

/* It starts by declaring the loop's variables again. */
static Symbol *begin_callback(const Spreading *s, const char *name)
{
    const Type *address = qualified(pointer_to(&void_type), true, false);
    Symbol *function = void_function(format("%s_%s", s->function->name, name), s->block->loc);
    Symbol *addresses = new_parameter(function, "variables", pointer_to(address));

    function->body = make_leaf(N_BLOCK, NULL, function->loc);
    EACH(variable, s->variables) {
        Node *at =
            make_node(N_INDEX, address, function->loc, refer_to(addresses), number(variable_at));
        PUSH(function->body->kids,
             make_declaration(variable, make_pointee(convert(at, pointer_to(variable->type)))));
    }
    return finished(function);
}

/* Where the partial results of a reduction start; after the last, the bytes of them all. */
static Node *offset_of_totals(const Spreading *s, int position)
{
    enum { ALIGNMENT = 16 };
    Node *offset = number(0);

    for (int i = 0; i < position; i++) {
        Node *padded = make_binary(OP_ADD, &long_type, refer_to(s->totals.items[i].bytes),
                                   number(ALIGNMENT - 1));
        offset = make_binary(OP_ADD, &long_type, offset,
                             make_binary(OP_BIT_AND, &long_type, padded, number(-ALIGNMENT)));
    }
    return offset;
}

static Node *partials_of(const Spreading *s, int position, Symbol *partials)
{
    return make_binary(OP_ADD, partials->type, refer_to(partials), offset_of_totals(s, position));
}

/* A loop over the totals of one reduction, which either starts its partial results or folds them.
 */
static Node *for_each_total(const Spreading *s, int position, Symbol *partials, bool folds)
{
    Totals totals = s->totals.items[position];
    Symbol *each = totals.each.variable, *i = make_local("i", &long_type, partials->loc);
    const Type *type = unqualified(each->type), *pointer = pointer_to(type);
    Loc loc = partials->loc;
    Node *total =
        make_node(N_INDEX, type, loc,
                  convert(refer_to(s->arguments.items[totals.argument]), pointer), refer_to(i));
    Node *partial = make_node(N_INDEX, type, loc,
                              convert(partials_of(s, position, partials), pointer), refer_to(i));
    Node *before = totals.before ? refer_to(totals.before) : copy_tree(total);
    Node *step = folds ? fold_into(totals.each, total, partial, refer_to(each))
                       : make_assignment(partial, neutral_value(totals.each));
    Node *count = make_binary(OP_DIVIDE, &long_type, refer_to(totals.bytes), number(type->size));

    return make_counted_loop(i, count,
                             make_node(N_BLOCK, NULL, loc, make_declaration(each, before), step));
}

/* The last segment keeps the loop's own bound, since the counter may not be able to reach that. */
static Node *bound_of_segment(const Spreading *s, Count count, Symbol *end)
{
    Node *last = make_binary(OP_SUBTRACT, &long_type, refer_to(end), number(count.includes_bound));

    return make_node(N_CHOICE, count.bound->type, end->loc,
                     make_binary(OP_EQUAL, &int_type, refer_to(end), refer_to(s->trips)),
                     count.bound, convert(counter_after(count, last), count.bound->type));
}

static Symbol *make_segment(const Spreading *s)
{
    Symbol *function = begin_callback(s, "segment");
    Symbol *first = new_parameter(function, "first", &long_type);
    Symbol *end = new_parameter(function, "end", &long_type);
    Symbol *partials = new_parameter(function, "partials", pointer_to(&char_type));
    Node *call = make_node(N_CALL, &void_type, function->loc, refer_to(s->span.function));
    Count count = s->count;

    EACH(argument, s->arguments)
        PUSH(call->kids, refer_to(argument));
    count.start = ARGUMENT(call, 0);
    count.bound = ARGUMENT(call, 1);
    ARGUMENT(call, 0) = counter_after(count, refer_to(first));
    ARGUMENT(call, 1) = bound_of_segment(s, count, end);
    EACH(totals, s->totals) {
        Node **argument = &ARGUMENT(call, totals.argument);
        PUSH(function->body->kids, for_each_total(s, totals_at, partials, false));
        *argument = convert(partials_of(s, totals_at, partials), (*argument)->type);
    }
    PUSH(function->body->kids, call);
    return function;
}

static Node *make_fold(const Spreading *s)
{
    if (s->totals.count == 0)
        return make_zero(&int_type);
    Symbol *function = begin_callback(s, "fold");
    Symbol *partials = new_parameter(function, "partials", pointer_to(&char_type));

    for (int i = 0; i < s->totals.count; i++)
        PUSH(function->body->kids, for_each_total(s, i, partials, true));
    return refer_to(function);
}

/* What takes the place of the loop */

/* Declares copies of all that the callbacks need, so that the originals can stay in registers, and
 * returns an array of their addresses. */
static Node *addresses_of_copies(Spreading *s, Node *block)
{
    const Type *address = pointer_to(&void_type);

    EACH(param, s->span.function->params)
        PUSH(s->arguments,
             add_variable(block, param->name, copy_tree(ARGUMENT(s->span.call, param_at))));
    EACH(argument, s->arguments)
        PUSH(s->variables, argument);
    PUSH(s->variables, s->trips);
    EACH(totals, s->totals) {
        PUSH(s->variables, totals.bytes);
        add_symbol(&s->variables, totals.before);
    }
    Node *list = make_leaf(N_INIT, array_of(address, s->variables.count), block->loc);
    EACH(variable, s->variables) {
        Symbol *copy = has_symbol(s->arguments, variable)
                           ? variable
                           : add_variable(block, variable->name, refer_to(variable));
        PUSH(list->kids, convert(make_address(refer_to(copy)), address));
    }
    return convert(refer_to(add_variable(block, "variables", list)), pointer_to(address));
}

static Node *try_threads(Spreading *s, int grain, Symbol *is_done)
{
    Loc loc = s->block->loc;
    Symbol *cycles = add_variable(s->block, "cycles", s->cycles);
    Node *block = make_leaf(N_BLOCK, NULL, loc), *variables = addresses_of_copies(s, block);
    Node *is_long = make_binary(OP_AT_LEAST, &int_type, refer_to(cycles),
                                make_real(&double_type, UF_SPREAD_CYCLES, loc));
    bool rounds = false;

    EACH(totals, s->totals)
        rounds |= !is_integer(totals.each.variable->type);
    if (s->count.step->integer != 1) /* the counter may then wrap around, and go on */
        is_long = make_binary(
            OP_AND, &int_type, is_long,
            make_binary(OP_EQUAL, &int_type, refer_to(s->trips), plain_trips(s->count)));
    PUSH(block->kids,
         make_assignment(refer_to(is_done),
                         make_helper(HELP_SPREAD, &bool_type, loc, refer_to(make_segment(s)),
                                     make_fold(s), variables, refer_to(s->trips), number(grain),
                                     offset_of_totals(s, s->totals.count), refer_to(cycles),
                                     make_number(&bool_type, rounds, loc))));
    return make_node(N_IF, NULL, loc, is_long, block, NULL);
}

void spread(Spreading *s, int grain)
{
    Node *block = s->block;

    block->kids.count--; /* the loop */
    declare_trips(s->count, s->trips = make_local("trips", &long_type, block->loc), block);
    make_span(s);
    Symbol *is_done = add_variable(block, "is_done", make_zero(&bool_type));
    Node *attempt = try_threads(s, grain, is_done);
    PUSH(block->kids, attempt);
    PUSH(block->kids,
         make_node(N_IF, NULL, block->loc, make_unary(OP_NOT, &int_type, refer_to(is_done)),
                   s->span.call, NULL));
    EACH(totals, s->totals)
        if (totals.before)
            PUSH(block->kids,
                 make_assignment(refer_to(totals.each.variable),
                                 copy_tree(OPERAND(ARGUMENT(s->span.call, totals.argument)))));
    if (!s->count.is_declared)
        PUSH(block->kids, make_assignment(refer_to(s->count.counter),
                                          counter_after(s->count, refer_to(s->trips))));
}
