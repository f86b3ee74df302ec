#include "passes/lanes.h"

#include "passes/complex_lanes.h"
#include "passes/divisors.h"
#include "passes/stragglers.h"

static Symbol *rewrite(Symbol *function, bool masked, uint64_t by_pointee, Map *variants,
                       SteadyParts steady);
static Node *value(Rewriter *r, const Node *node);
static void statement(Rewriter *r, const Node *node);

/* Expressions */

static Node *stand_in(const Rewriter *r, const Symbol *local)
{
    return map_get(&r->locals, key_of(local));
}

static void bind(Rewriter *r, const Symbol *local, Node *node)
{
    map_put(&r->locals, key_of(local), node);
}

/* Whether all lanes have the same value for it, which touches no memory. */
static bool is_uniform(const Rewriter *r, const Node *node)
{
    if (node->kind == N_SYMBOL)
        return is_real(node->type) &&
               (node->symbol->kind != SYM_LOCAL ||
                (stand_in(r, node->symbol) && stand_in(r, node->symbol)->kind == N_SYMBOL));
    bool computes = node->kind == N_UNARY || node->kind == N_BINARY || node->kind == N_CAST ||
                    node->kind == N_CHOICE || node->kind == N_INIT || node->kind == N_BUILTIN;
    if (!is_constant(node) && (!computes || has_effects(node) || node->type->kind == TY_POINTER))
        return false;
    EACH(kid, node->kids)
        if (kid && !is_uniform(r, kid))
            return false;
    return true;
}

static Node *with_kids(Rewriter *r, const Node *node, Node *(*transform)(Rewriter *, const Node *))
{
    Node *copy = NEW(Node);

    *copy = *node;
    copy->kids = (Nodes){0};
    EACH(kid, node->kids)
        PUSH(copy->kids, kid ? transform(r, kid) : NULL);
    if (copy->kids.count == 0)
        return copy;
    bool dereferences =
        is_unary(copy, OP_DEREFERENCE) ||
        (copy->kind == N_INDEX && INDEX(copy)->kind == N_INT && INDEX(copy)->integer == 0);
    return dereferences && is_unary(POINTER(copy), OP_ADDRESS) ? OPERAND(OPERAND(copy)) : copy;
}

/* The code as it is, to be run for one lane. What it declares is its own. */
static Node *per_lane(Rewriter *r, const Node *node)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        return copy_tree(stand_in(r, node->symbol));
    if (node->kind != N_DECLARE)
        return in_parts(with_kids(r, node, per_lane));

    Symbol *local = NEW(Symbol);
    *local = *node->symbol;
    bind(r, node->symbol, refer_to(local));
    return make_declaration(local, INITIALISER(node) ? per_lane(r, INITIALISER(node)) : NULL);
}

static Node *as_it_is(Rewriter *r, const Node *node)
{
    (void)r;
    return (Node *)node;
}

static Node *call_vector_math(Rewriter *r, const Node *node,
                              Node *(*argument)(Rewriter *, const Node *))
{
    /* libmvec is slow on any lane that is outside the function's domain. */
    double harmless = calls_library(node, "acosh") ? 2 : 0.5;
    Symbol *x = new_temporary(r, "argument", argument(r, ARGUMENT(node, 0)),
                              make_real(node->type, harmless, node->loc));
    Symbol *y = node->kids.count > 1 ? new_temporary(r, "argument", argument(r, ARGUMENT(node, 1)),
                                                     make_real(node->type, harmless, node->loc))
                                     : x;
    Symbol *result = declare_lanes(r, format("%s_of", node->text), node->type, node->loc);
    Node *call = make_node(N_LANE_MATH, &void_type, node->loc, refer_to(r->isa), refer_to(result),
                           refer_to(x), refer_to(y));

    call->integer = node->kids.count;
    emit(r, with_text(call, node->text));
    return lane_of(result);
}

static bool passes_array(const Node *call, const Symbol *array)
{
    EACH(kid, call->kids)
        if (kid && kid->kind == N_SYMBOL && kid->symbol == array)
            return true;
    return false;
}

/* For a pointer to a variable, the callee is given the variable's array. That is done only once in
 * a call, since the callee takes its arrays to be distinct. */
static Node *call_function(Rewriter *r, const Node *node)
{
    Symbol *callee = callee_of(node), *mask = r->region->mask;
    Symbol *result = node->type->kind == TY_VOID
                         ? NULL
                         : declare_lanes(r, format("%s_of", callee->name), node->type, node->loc);
    Node *call = make_node(N_CALL, &void_type, node->loc, NULL, refer_to(r->isa));
    uint64_t by_pointee = 0;

    if (mask)
        PUSH(call->kids, refer_to(mask));
    if (result)
        PUSH(call->kids, refer_to(result));
    EACH(param, callee->params) {
        Node *argument = value(r, ARGUMENT(node, param_at));
        if (param->type == &divisors_type) {
            PUSH(call->kids, argument);
            continue;
        }
        bool is_variable = is_unary(argument, OP_ADDRESS) && OPERAND(argument)->kind == N_LANE &&
                           !OPERAND(argument)->type->is_volatile &&
                           !passes_array(call, ARRAY(OPERAND(argument))->symbol);
        by_pointee |= (uint64_t)is_variable << param_at;
        PUSH(call->kids, is_variable ? ARRAY(OPERAND(argument))
                                     : refer_to(new_temporary(r, param->name, argument, NULL)));
    }
    CALLEE(call) =
        refer_to(rewrite(callee, mask != NULL, by_pointee, r->variants, (SteadyParts){0}));
    emit(r, call);
    return result ? lane_of(result) : zero_of(&void_type, node->loc);
}

/* `c ? a : b`, `c && a` or `c || b`, as an `if` that sets a variable. */
static Node *branch_for_value(Rewriter *r, const Node *node)
{
    bool is_choice = node->kind == N_CHOICE;
    Node *yes = KID(node, 1),
         *no = is_choice ? ELSE(node) : make_number(&int_type, is_binary(node, OP_OR), node->loc);
    Symbol *chosen = make_local("chosen", node->type, node->loc);

    if (node->type->kind != TY_VOID) {
        chosen->own.bits = USE_WRITE;
        statement(r, make_declaration(chosen, NULL));
        yes = make_assignment(refer_to(chosen), is_choice ? yes : truth_of(yes));
        no = make_assignment(refer_to(chosen), no);
    }
    bool swapped = is_binary(node, OP_OR);
    statement(
        r, make_node(N_IF, NULL, node->loc, KID(node, 0), swapped ? no : yes, swapped ? yes : no));
    return node->type->kind == TY_VOID ? zero_of(&void_type, node->loc)
                                       : per_lane(r, refer_to(chosen));
}

/* Whether it is worth cutting into several loops over the lanes. */
static bool gains(const Rewriter *r, const Node *node)
{
    return needs_lanes(node) || holds_steady_part(r->steady, node);
}

static Node *computed(Rewriter *r, const Node *node)
{
    if (!gains(r, node) || is_uniform(r, node))
        return per_lane(r, node);
    if (is_complex_product(node))
        return emit_complex_product(r, with_kids(r, node, value));
    if (is_prepared_division(node))
        return emit_prepared_division(r, with_kids(r, node, value));
    if (is_polar(node))
        return call_vector_math(r, polar_in_parts(r, with_kids(r, node, value)), as_it_is);
    if (is_lane_call(node))
        return node->kind == N_CALL ? call_function(r, node) : call_vector_math(r, node, value);
    if (node->kind == N_CHOICE || is_binary(node, OPS_LOGICAL))
        return branch_for_value(r, node);
    if (!is_binary(node, OP_COMMA))
        return in_parts(with_kids(r, node, value));
    statement(r, LEFT(node));

    /* The next item of an initialiser may change the same variable before this one is read. */
    Node *right = value(r, RIGHT(node));
    return is_real(right->type) ? lane_of(new_temporary(r, "value", right, NULL)) : right;
}

static Node *recalled(Rewriter *r, const Node *node, int slot)
{
    Loc loc = node->loc;
    Symbol *array = declare_lanes(r, "steady", unqualified(node->type), loc),
           *mask = r->region->mask;
    Node *recall = make_helper(HELP_RECALL, &bool_type, loc, refer_to(r->memo),
                               make_number(&int_type, slot, loc), refer_to(array));
    Node *remember = make_helper(
        HELP_REMEMBER, &void_type, loc, refer_to(r->memo), make_number(&int_type, slot, loc),
        make_number(&size_type, (int64_t)r->steady.items[slot].params, loc), refer_to(array),
        mask ? refer_to(mask) : zero_of(&int_type, loc));
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, loc));

    emit_start(r, lane_of(array), computed(r, node));
    emit(r, remember);
    Node *work = emit_into(r, before);
    emit(r, make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, recall), work, NULL));
    return lane_of(array);
}

/* Emits what in `node` serves all lanes, and returns what is left to do for each. */
static Node *value(Rewriter *r, const Node *node)
{
    int slot = steady_number(r->steady, node);
    return slot >= 0 ? recalled(r, node, slot) : computed(r, node);
}

/* Statements */

static void expression_statement(Rewriter *r, const Node *node)
{
    if (is_binary(node, OP_COMMA)) {
        statement(r, LEFT(node));
        statement(r, RIGHT(node));
        return;
    }
    if (is_assignment(node) && node->type->kind == TY_COMPLEX) {
        Node *assignment = with_kids(r, node, value);
        emit_store(r, TARGET(assignment), VALUE(assignment), NULL);
        return;
    }
    Node *rest = value(r, node), *object = is_update(rest) ? TARGET(rest) : NULL;
    while (object && object->kind == N_MEMBER)
        object = WHOLE(object);
    if (object && object->kind == N_LANE && is_real(rest->type) && r->region->mask &&
        !lends_pointer(rest))
        emit_store(r, TARGET(rest), updated_value(rest, copy_tree(TARGET(rest))), NULL);
    else if (has_effects(rest))
        emit_guarded(r, rest);
}

static Node *shared_declaration(Rewriter *r, const Node *node)
{
    Node *shared = per_lane(r, node);

    INITIALISER(shared) = even_if_idle(r, INITIALISER(shared));
    return shared;
}

static void declaration(Rewriter *r, const Node *node)
{
    const Symbol *local = node->symbol;
    const Node *initialiser = INITIALISER(node);

    if (initialiser && !(local->own.bits & (USE_WRITE | USE_ESCAPE)) &&
        is_uniform(r, initialiser)) {
        emit(r, shared_declaration(r, node));
        return;
    }
    bool is_split = can_split(local, r->original);
    Node *own = is_split ? declare_parts(r, local->name, local->type, local->loc)
                         : lane_of(declare_lanes(r, local->name, local->type, local->loc));
    bind(r, local, own);
    if (initialiser)
        emit_start(r, copy_tree(own), value(r, initialiser));
    else if (is_real(local->type))
        emit_for_lanes(r, make_assignment(copy_tree(own), zero_of(local->type, node->loc)));
    else if (is_split)
        EACH(part, own->kids)
            emit_for_lanes(r, make_assignment(copy_tree(part), zero_of(part->type, node->loc)));
}

static Node *nested(Rewriter *r, const Node *node)
{
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, node->loc));

    statement(r, node);
    return emit_into(r, before);
}

static void under_mask(Rewriter *r, const Node *node, Symbol *mask, NodeKind exit)
{
    Region region = {mask, exit, r->region};

    r->region = &region;
    if (exit == N_IF && needs_lanes(node))
        emit(r, make_node(N_IF, NULL, node->loc, any_lane(mask), nested(r, node), NULL));
    else
        statement(r, node);
    r->region = region.outer;
}

static void branch(Rewriter *r, const Node *node)
{
    const Node *yes = THEN(node), *no = ELSE(node);

    if (is_uniform(r, CONDITION(node))) {
        Node *condition = even_if_idle(r, per_lane(r, CONDITION(node)));
        Node *choice = make_node(N_IF, NULL, node->loc, condition, nested(r, yes), NULL);
        ELSE(choice) = no ? nested(r, no) : NULL;
        emit(r, choice);
        return;
    }
    Symbol *taken = new_mask(r, "taken", value(r, CONDITION(node)), node->loc);
    Symbol *others =
        no ? new_mask(r, "not_taken", make_unary(OP_NOT, &int_type, lane_of(taken)), node->loc)
           : NULL;
    under_mask(r, yes, taken, N_IF);
    if (no)
        under_mask(r, no, others, N_IF);
}

/* The running lanes leave every region up to the one that this kind of jump exits. */
static void jump(Rewriter *r, NodeKind kind, Loc loc)
{
    for (const Region *region = r->region; region->exit != kind;) {
        region = region->outer;
        if (region->mask != r->region->mask)
            emit_store(r, lane_of(region->mask), zero_of(&int_type, loc), NULL);
    }
    emit_for_lanes(r, make_assignment(lane_of(r->region->mask), zero_of(&int_type, loc)));
}

/* `for (int k = 0; ...; k++)` counts alike on all lanes that are still in it. Then k stays one
 * variable, and this returns its declaration. */
static Node *shared_counter(Rewriter *r, const Node *loop)
{
    const Node *start = START(loop), *step = STEP(loop);

    if (!start || start->kind != N_DECLARE || !is_real(start->symbol->type) ||
        !INITIALISER(start) || !is_uniform(r, INITIALISER(start)) || !step || !is_update(step) ||
        TARGET(step)->kind != N_SYMBOL || TARGET(step)->symbol != start->symbol ||
        changes(CONDITION(loop), start->symbol) || changes(BODY(loop), start->symbol))
        return NULL;
    Node *counter = shared_declaration(r, start);
    return step->kind != N_ASSIGN || is_uniform(r, VALUE(step)) ? counter : NULL;
}

/* Turns off the lanes that fail the condition, and leaves when none is left. */
static void test(Rewriter *r, const Node *condition, Loc loc)
{
    Symbol *running = r->region->mask;

    if (condition)
        emit_store(r, lane_of(running), truth_of(value(r, condition)), zero_of(&int_type, loc));
    emit(r, make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, any_lane(running)),
                      make_leaf(N_BREAK, NULL, loc), NULL));
}

/* A shared counter takes its step even after the last lane has jumped out of the body. */
static Node *shared_step(Rewriter *r, const Node *loop)
{
    Node *step = per_lane(r, STEP(loop)), *next = updated_value(step, copy_tree(TARGET(step)));
    bool may_empty = jumps_out(BODY(loop), N_BREAK) || jumps_out(BODY(loop), N_RETURN);

    return may_empty && needs_a_lane(r, next) ? make_assignment(TARGET(step), even_if_idle(r, next))
                                              : step;
}

static void masked_loop(Rewriter *r, const Node *node, Node *counter)
{
    bool tests_first = node->kind == N_LOOP;
    const Node *body = BODY(node), *step = tests_first ? STEP(node) : NULL;
    Region region = {new_mask(r, "looping", NULL, node->loc), N_BREAK, r->region};
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, node->loc));

    r->region = &region;
    if (tests_first)
        test(r, CONDITION(node), node->loc);
    if (jumps_out(body, N_CONTINUE))
        under_mask(r, body, new_mask(r, "this_turn", NULL, node->loc), N_CONTINUE);
    else
        statement(r, body);
    if (step && !counter)
        statement(r, step);
    if (!tests_first)
        test(r, CONDITION(node), node->loc);
    Node *advance = counter ? shared_step(r, node) : NULL;
    r->region = region.outer;
    Node *turn = emit_into(r, before);
    Node *whole = make_node(N_LOOP, NULL, node->loc, counter, NULL, advance, turn);
    if (!r->is_in_marked_loop)
        gather_stragglers(r, whole, region.mask);
    emit(r, whole);
}

static void loop(Rewriter *r, const Node *node)
{
    Node *counter = node->kind == N_LOOP ? shared_counter(r, node) : NULL;
    const Node *condition = CONDITION(node), *body = BODY(node);

    if (node->kind == N_LOOP && START(node) && !counter)
        statement(r, START(node));
    if (!counter || !condition || !is_uniform(r, condition) || jumps_out(body, N_RETURN) ||
        jumps_out(body, N_BREAK) || jumps_out(body, N_CONTINUE)) {
        masked_loop(r, node, counter);
        return;
    }
    Node *plain = make_node(N_LOOP, NULL, node->loc, counter, per_lane(r, condition),
                            per_lane(r, STEP(node)), nested(r, body));
    emit(r, r->region->mask
                ? make_node(N_IF, NULL, node->loc, any_lane(r->region->mask), plain, NULL)
                : plain);
}

static void statement(Rewriter *r, const Node *node)
{
    if (node->type) {
        expression_statement(r, node);
    } else if (node->kind == N_DECLARE) {
        declaration(r, node);
    } else if (node->kind == N_BLOCK) {
        EACH(kid, node->kids)
            statement(r, kid);
    } else if (!may_leave(node) && !gains(r, node) && obstacle_to_vectors(node, true)) {
        emit_guarded(r, per_lane(r, node));
    } else if (node->kind == N_IF) {
        branch(r, node);
    } else if (is_loop(node)) {
        loop(r, node);
    } else {
        if (node->kind == N_RETURN && VALUE(node))
            emit_store(r, lane_of(r->result), value(r, VALUE(node)), NULL);
        jump(r, node->kind, node->loc);
    }
}

/* Functions */

static Symbol *add_parameter(Symbol *function, Symbol *param)
{
    PUSH(function->params, param);
    return param;
}

static void bind_parameter(Rewriter *r, Symbol *rewritten, Symbol *param, bool by_pointee)
{
    if (param->type == &divisors_type) {
        bind(r, param, refer_to(add_parameter(rewritten, param)));
        return;
    }
    Symbol *array = add_parameter(
        rewritten,
        new_lane_array(param->name, by_pointee ? unqualified(param->type->base) : param->type,
                       param->loc));
    Node *node = by_pointee ? make_address(lane_of(array)) : lane_of(array);

    if (by_pointee && changes(rewritten->scalar->body, param))
        node = lane_of(new_temporary(r, param->name, convert(node, param->type), NULL));
    if (can_split(param, r->original)) {
        node = declare_parts(r, param->name, param->type, param->loc);
        emit_complex_store(r, node, lane_of(array), true);
    }
    bind(r, param, node);
}

/* Until the first early return, the lanes that are running are those that were called. */
static void body(Rewriter *r, const Node *block)
{
    bool has_own_mask = false;

    EACH(node, block->kids) {
        if (node->kind == N_RETURN) {
            if (VALUE(node))
                emit_store(r, lane_of(r->result), value(r, VALUE(node)),
                           has_own_mask ? NULL : zero_of(r->result->type, node->loc));
            return;
        }
        if (!has_own_mask && jumps_out(node, N_RETURN)) {
            if (r->result && is_real(r->result->type))
                emit_for_lanes(
                    r, make_assignment(lane_of(r->result), zero_of(r->result->type, block->loc)));
            r->region->mask = new_mask(r, "running", NULL, node->loc);
            has_own_mask = true;
        }
        statement(r, node);
    }
}

static Node *with_declarations(Rewriter *r)
{
    EACH(node, r->block->kids)
        PUSH(r->declarations, node);
    r->block->kids = r->declarations;
    return r->block;
}

static Symbol *rewrite(Symbol *function, bool masked, uint64_t by_pointee, Map *variants,
                       SteadyParts steady)
{
    const char *key =
        format("%p %d %llx", (void *)function, masked, (unsigned long long)by_pointee);
    Symbol *rewritten = map_get(variants, key);
    Loc loc = function->loc;

    if (rewritten)
        return rewritten;
    rewritten = NEW(Symbol);
    *rewritten = (Symbol){.kind = SYM_FUNCTION,
                          .name = function->name,
                          .type = function->type,
                          .loc = loc,
                          .is_defined = true,
                          .scalar = function};
    map_put(variants, key, rewritten);

    Region region = {.exit = N_RETURN};
    Rewriter r = {.variants = variants,
                  .original = function->body,
                  .steady = steady,
                  .block = make_leaf(N_BLOCK, NULL, loc),
                  .region = &region};
    r.isa = add_parameter(rewritten, make_local("isa", &int_type, loc));
    if (steady.count > 0)
        r.memo = add_parameter(rewritten, make_local("memo", pointer_to(&void_type), loc));
    if (masked)
        region.mask = add_parameter(rewritten, new_lane_array("called", &int_type, loc));
    if (function->type->base->kind != TY_VOID)
        r.result = add_parameter(rewritten, new_lane_array("result", function->type->base, loc));
    EACH(param, function->params)
        bind_parameter(&r, rewritten, param, by_pointee >> param_at & 1);
    body(&r, function->body);
    rewritten->body = with_declarations(&r);
    return rewritten;
}

Symbol *rewrite_for_lanes(Symbol *function, SteadyParts steady)
{
    uint64_t by_pointee = 0;

    EACH(param, function->params)
        by_pointee |= (uint64_t)(param->type->kind == TY_POINTER) << param_at;
    return rewrite(function, false, by_pointee, NEW(Map), steady);
}

static void bind_to_itself(Node *node, void *rewriter)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        bind(rewriter, node->symbol, refer_to(node->symbol));
}

Node *rewrite_iterations(const Node *body, Symbol *isa, StandIns stand_ins, Node *live)
{
    Region region = {.exit = N_CONTINUE};
    Rewriter r = {.variants = NEW(Map),
                  .isa = isa,
                  .original = body,
                  .is_in_marked_loop = true,
                  .block = make_leaf(N_BLOCK, NULL, body->loc),
                  .region = &region};

    walk((Node *)body, bind_to_itself, &r);
    EACH(one, stand_ins)
        bind(&r, one.variable, one.node);
    if (live || jumps_out(body, N_CONTINUE))
        region.mask = new_mask(&r, "live", live, body->loc);
    statement(&r, body);
    return with_declarations(&r);
}
