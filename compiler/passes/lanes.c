#include "passes/lanes.h"

/* A region with a mask of its own: the lanes that are running it. */
typedef struct Region {
    Symbol *mask;  /* NULL if all lanes are */
    NodeKind exit; /* the jump that leaves it: N_RETURN, N_BREAK or N_CONTINUE; else N_IF */
    struct Region *outer;
} Region;

typedef struct Rewriter {
    Map *variants; /* the functions rewritten so far */
    Symbol *isa, *result;
    Nodes declarations;
    Node *block; /* where statements go */
    Node *lanes; /* the loop over the lanes at its end, while that is open */
    Region *region;
    Map locals; /* of the original -> the node that stands for it */
} Rewriter;

static Symbol *rewrite(Symbol *function, bool masked, uint64_t by_pointee, Map *variants);
static Node *value(Rewriter *r, const Node *node);
static void statement(Rewriter *r, const Node *node);

/* Emitting */

static void emit(Rewriter *r, Node *node)
{
    r->lanes = NULL;
    PUSH(r->block->kids, node);
}

/* What will not vectorise gets a loop to itself, so that its neighbours still can. */
static void emit_for_lanes(Rewriter *r, Node *node)
{
    bool alone = obstacle_to_vectors(node, false) != NULL;

    if (alone || !r->lanes) {
        Node *body = make_leaf(N_BLOCK, NULL, node->loc);
        emit(r, make_node(N_EACH_LANE, NULL, node->loc, body));
        r->lanes = body;
    }
    PUSH(r->lanes->kids, node);
    if (alone)
        r->lanes = NULL;
}

/* Directs statements into `block`, and returns where they went before. */
static Node *enter(Rewriter *r, Node *block)
{
    Node *before = r->block;

    r->block = block;
    r->lanes = NULL;
    return before;
}

static Symbol *new_array(const char *name, const Type *type, Loc loc)
{
    Symbol *array = make_local(name, type, loc);

    array->is_varying = true;
    return array;
}

static Symbol *declare(Rewriter *r, Symbol *symbol)
{
    PUSH(r->declarations, make_declaration(symbol, NULL));
    return symbol;
}

static Node *lane(Symbol *array)
{
    return make_node(N_LANE, array->type, array->loc, refer_to(array));
}

static Node *any(Symbol *mask)
{
    return with_text(make_node(N_BUILTIN, &bool_type, mask->loc, refer_to(mask)), "uf_any");
}

static Node *zero(const Type *type, Loc loc)
{
    return convert(make_number(&int_type, 0, loc), type);
}

/* `node` on the lanes that are running, and `idle` on the rest, which never evaluate it. */
static Node *blend(const Rewriter *r, Node *node, Node *idle)
{
    return r->region->mask
               ? make_node(N_CHOICE, node->type, node->loc, lane(r->region->mask), node, idle)
               : node;
}

static void emit_guarded(Rewriter *r, Node *node)
{
    emit_for_lanes(r, r->region->mask
                          ? make_node(N_IF, NULL, node->loc, lane(r->region->mask), node, NULL)
                          : node);
}

/* Compilers vectorise a blend far better than a conditional store. Idle lanes get `idle`, or for
 * NULL keep their value. */
static void store(Rewriter *r, Node *target, Node *node, Node *idle)
{
    if (is_real(target->type))
        emit_for_lanes(r, make_assignment(target, blend(r, node, idle ? idle : copy_tree(target))));
    else
        emit_guarded(r, initialise_later(target, node));
}

static Symbol *temporary(Rewriter *r, const char *name, Node *node, Node *idle)
{
    Symbol *array = declare(r, new_array(name, unqualified(node->type), node->loc));

    store(r, lane(array), node, idle ? idle : zero(node->type, node->loc));
    return array;
}

static Node *truth(Node *node)
{
    bool is_test = (node->kind == N_BINARY && is_one_of(node->text, "< > <= >= == != && ||")) ||
                   is_op(node, N_UNARY, "!");
    return is_test ? node : make_binary("!=", &int_type, node, zero(node->type, node->loc));
}

/* A mask of the running lanes that meet `condition`; of all of them for NULL. */
static Symbol *new_mask(Rewriter *r, const char *name, Node *condition, Loc loc)
{
    return temporary(r, name, condition ? truth(condition) : make_number(&int_type, 1, loc), NULL);
}

/* Expressions */

static Node *stand_in(const Rewriter *r, const Symbol *local)
{
    return map_get(&r->locals, key_of(local));
}

static void bind(Rewriter *r, const Symbol *local, Node *node)
{
    map_put(&r->locals, key_of(local), node);
}

/* Whether all lanes have the same value for it, which is safe to compute even if none is running.
 */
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
        is_op(copy, N_UNARY, "*") ||
        (copy->kind == N_INDEX && KID(copy, 1)->kind == N_INT && KID(copy, 1)->integer == 0);
    return dereferences && is_op(KID(copy, 0), N_UNARY, "&") ? KID(KID(copy, 0), 0) : copy;
}

/* The code as it is, to be run for one lane. What it declares is its own. */
static Node *per_lane(Rewriter *r, const Node *node)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        return copy_tree(stand_in(r, node->symbol));
    if (node->kind != N_DECLARE)
        return with_kids(r, node, per_lane);

    Symbol *local = NEW(Symbol);
    *local = *node->symbol;
    bind(r, node->symbol, refer_to(local));
    return make_declaration(local, KID(node, 0) ? per_lane(r, KID(node, 0)) : NULL);
}

static Node *call_vector_math(Rewriter *r, const Node *node)
{
    /* libmvec is slow on any lane that is outside the function's domain. */
    double harmless = starts_with(node->text, "acosh") ? 2 : 0.5;
    Symbol *x = temporary(r, "argument", value(r, KID(node, 0)),
                          make_real(node->type, harmless, node->loc));
    Symbol *y = node->kids.count > 1 ? temporary(r, "argument", value(r, KID(node, 1)),
                                                 make_real(node->type, harmless, node->loc))
                                     : x;
    Symbol *result = declare(r, new_array(format("%s_of", node->text), node->type, node->loc));
    Node *call = make_node(N_LANE_MATH, &void_type, node->loc, refer_to(r->isa), refer_to(result),
                           refer_to(x), refer_to(y));

    call->integer = node->kids.count;
    emit(r, with_text(call, node->text));
    return lane(result);
}

/* For a pointer to a variable, the callee is given the variable's array. */
static Node *call_function(Rewriter *r, const Node *node)
{
    Symbol *callee = callee_of(node), *mask = r->region->mask;
    Symbol *result =
        node->type->kind == TY_VOID
            ? NULL
            : declare(r, new_array(format("%s_of", callee->name), node->type, node->loc));
    Node *call = make_node(N_CALL, &void_type, node->loc, NULL, refer_to(r->isa));
    uint64_t by_pointee = 0;

    if (mask)
        PUSH(call->kids, refer_to(mask));
    if (result)
        PUSH(call->kids, refer_to(result));
    EACH(param, callee->params) {
        Node *argument = value(r, KID(node, param_at + 1));
        bool is_variable = is_op(argument, N_UNARY, "&") && KID(argument, 0)->kind == N_LANE &&
                           !KID(argument, 0)->type->is_volatile;
        by_pointee |= (uint64_t)is_variable << param_at;
        PUSH(call->kids, is_variable ? KID(KID(argument, 0), 0)
                                     : refer_to(temporary(r, param->name, argument, NULL)));
    }
    KID(call, 0) = refer_to(rewrite(callee, mask != NULL, by_pointee, r->variants));
    emit(r, call);
    return result ? lane(result) : zero(&void_type, node->loc);
}

/* `c ? a : b`, `c && a` or `c || b`, as an `if` that sets a variable. */
static Node *branch_for_value(Rewriter *r, const Node *node)
{
    bool is_choice = node->kind == N_CHOICE;
    Node *yes = KID(node, 1),
         *no = is_choice ? KID(node, 2)
                         : make_number(&int_type, is_op(node, N_BINARY, "||"), node->loc);
    Symbol *chosen = make_local("chosen", node->type, node->loc);

    if (node->type->kind != TY_VOID) {
        chosen->own.bits = USE_WRITE;
        statement(r, make_declaration(chosen, NULL));
        yes = make_assignment(refer_to(chosen), is_choice ? yes : truth(yes));
        no = make_assignment(refer_to(chosen), no);
    }
    bool swapped = is_op(node, N_BINARY, "||");
    statement(
        r, make_node(N_IF, NULL, node->loc, KID(node, 0), swapped ? no : yes, swapped ? yes : no));
    return node->type->kind == TY_VOID ? zero(&void_type, node->loc)
                                       : per_lane(r, refer_to(chosen));
}

/* Emits the calls in `node` that serve all lanes, and returns what is left to do for each. */
static Node *value(Rewriter *r, const Node *node)
{
    if (!gains_from_lanes(node) || is_uniform(r, node))
        return per_lane(r, node);
    if (is_lane_call(node))
        return node->kind == N_CALL ? call_function(r, node) : call_vector_math(r, node);
    if (node->kind == N_CHOICE || is_op(node, N_BINARY, "&&") || is_op(node, N_BINARY, "||"))
        return branch_for_value(r, node);
    if (!is_op(node, N_BINARY, ","))
        return with_kids(r, node, value);
    statement(r, KID(node, 0));
    return value(r, KID(node, 1));
}

/* Statements */

static void expression_statement(Rewriter *r, const Node *node)
{
    if (is_op(node, N_BINARY, ",")) {
        statement(r, KID(node, 0));
        statement(r, KID(node, 1));
        return;
    }
    Node *rest = value(r, node), *object = is_update(rest) ? KID(rest, 0) : NULL;
    while (object && object->kind == N_MEMBER)
        object = KID(object, 0);
    if (object && object->kind == N_LANE && is_real(rest->type) && r->region->mask &&
        !lends_pointer(rest))
        store(r, KID(rest, 0), updated_value(rest, copy_tree(KID(rest, 0))), NULL);
    else if (has_effects(rest))
        emit_guarded(r, rest);
}

static void declaration(Rewriter *r, const Node *node)
{
    const Symbol *local = node->symbol;
    const Node *initialiser = KID(node, 0);

    if (initialiser && !(local->own.bits & (USE_WRITE | USE_ESCAPE)) &&
        is_uniform(r, initialiser)) {
        emit(r, per_lane(r, node));
        return;
    }
    Symbol *array = declare(r, new_array(local->name, local->type, local->loc));
    bind(r, local, lane(array));
    if (initialiser)
        store(r, lane(array), value(r, initialiser), zero(local->type, node->loc));
    else if (is_real(local->type))
        emit_for_lanes(r, make_assignment(lane(array), zero(local->type, node->loc)));
}

static Node *nested(Rewriter *r, const Node *node)
{
    Node *before = enter(r, make_leaf(N_BLOCK, NULL, node->loc));

    statement(r, node);
    return enter(r, before);
}

static void under_mask(Rewriter *r, const Node *node, Symbol *mask, NodeKind exit)
{
    Region region = {mask, exit, r->region};

    r->region = &region;
    if (exit == N_IF && gains_from_lanes(node))
        emit(r, make_node(N_IF, NULL, node->loc, any(mask), nested(r, node), NULL));
    else
        statement(r, node);
    r->region = region.outer;
}

static void branch(Rewriter *r, const Node *node)
{
    const Node *yes = KID(node, 1), *no = KID(node, 2);

    if (is_uniform(r, KID(node, 0))) {
        Node *choice =
            make_node(N_IF, NULL, node->loc, per_lane(r, KID(node, 0)), nested(r, yes), NULL);
        KID(choice, 2) = no ? nested(r, no) : NULL;
        emit(r, choice);
        return;
    }
    Symbol *taken = new_mask(r, "taken", value(r, KID(node, 0)), node->loc);
    Symbol *others =
        no ? new_mask(r, "not_taken", make_unary("!", &int_type, lane(taken)), node->loc) : NULL;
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
            store(r, lane(region->mask), zero(&int_type, loc), NULL);
    }
    emit_for_lanes(r, make_assignment(lane(r->region->mask), zero(&int_type, loc)));
}

static bool changes(const Node *node, const Symbol *local)
{
    if (!node)
        return false;
    if ((is_update(node) || is_op(node, N_UNARY, "&")) && KID(node, 0)->kind == N_SYMBOL &&
        KID(node, 0)->symbol == local)
        return true;
    EACH(kid, node->kids)
        if (changes(kid, local))
            return true;
    return false;
}

/* `for (int k = 0; ...; k++)` counts alike on all lanes that are still in it. Then k stays one
 * variable, and this returns its declaration. */
static Node *shared_counter(Rewriter *r, const Node *loop)
{
    const Node *start = KID(loop, 0), *step = KID(loop, 2);

    if (!start || start->kind != N_DECLARE || !is_real(start->symbol->type) || !KID(start, 0) ||
        !is_uniform(r, KID(start, 0)) || !step || !is_update(step) ||
        KID(step, 0)->kind != N_SYMBOL || KID(step, 0)->symbol != start->symbol ||
        changes(KID(loop, 1), start->symbol) || changes(KID(loop, 3), start->symbol))
        return NULL;
    Node *counter = per_lane(r, start);
    return step->kind != N_ASSIGN || is_uniform(r, KID(step, 1)) ? counter : NULL;
}

/* Turns off the lanes that fail the condition, and leaves when none is left. */
static void test(Rewriter *r, const Node *condition, Loc loc)
{
    Symbol *running = r->region->mask;

    if (condition)
        store(r, lane(running), truth(value(r, condition)), zero(&int_type, loc));
    emit(r, make_node(N_IF, NULL, loc, make_unary("!", &int_type, any(running)),
                      make_leaf(N_BREAK, NULL, loc), NULL));
}

static void masked_loop(Rewriter *r, const Node *node, Node *counter)
{
    bool tests_first = node->kind == N_LOOP;
    const Node *body = KID(node, tests_first ? 3 : 0), *step = tests_first ? KID(node, 2) : NULL;
    Region region = {new_mask(r, "looping", NULL, node->loc), N_BREAK, r->region};
    Node *before = enter(r, make_leaf(N_BLOCK, NULL, node->loc));

    r->region = &region;
    if (tests_first)
        test(r, KID(node, 1), node->loc);
    if (jumps_out(body, N_CONTINUE))
        under_mask(r, body, new_mask(r, "this_turn", NULL, node->loc), N_CONTINUE);
    else
        statement(r, body);
    if (step && !counter)
        statement(r, step);
    if (!tests_first)
        test(r, KID(node, 1), node->loc);
    r->region = region.outer;
    Node *turn = enter(r, before);
    emit(r, make_node(N_LOOP, NULL, node->loc, counter, NULL, counter ? per_lane(r, step) : NULL,
                      turn));
}

static void loop(Rewriter *r, const Node *node)
{
    Node *counter = node->kind == N_LOOP ? shared_counter(r, node) : NULL;
    const Node *condition = KID(node, 1), *body = KID(node, node->kind == N_LOOP ? 3 : 0);

    if (node->kind == N_LOOP && KID(node, 0) && !counter)
        statement(r, KID(node, 0));
    if (!counter || !condition || !is_uniform(r, condition) || jumps_out(body, N_RETURN) ||
        jumps_out(body, N_BREAK) || jumps_out(body, N_CONTINUE)) {
        masked_loop(r, node, counter);
        return;
    }
    Node *plain = make_node(N_LOOP, NULL, node->loc, counter, per_lane(r, condition),
                            per_lane(r, KID(node, 2)), nested(r, body));
    emit(r, r->region->mask ? make_node(N_IF, NULL, node->loc, any(r->region->mask), plain, NULL)
                            : plain);
}

static void statement(Rewriter *r, const Node *node)
{
    bool leaves =
        jumps_out(node, N_RETURN) || jumps_out(node, N_BREAK) || jumps_out(node, N_CONTINUE);

    if (node->type) {
        expression_statement(r, node);
    } else if (node->kind == N_DECLARE) {
        declaration(r, node);
    } else if (node->kind == N_BLOCK) {
        EACH(kid, node->kids)
            statement(r, kid);
    } else if (!leaves && !gains_from_lanes(node) && obstacle_to_vectors(node, true)) {
        emit_guarded(r, per_lane(r, node));
    } else if (node->kind == N_IF) {
        branch(r, node);
    } else if (node->kind == N_LOOP || node->kind == N_DO) {
        loop(r, node);
    } else {
        if (node->kind == N_RETURN && KID(node, 0))
            store(r, lane(r->result), value(r, KID(node, 0)), NULL);
        jump(r, node->kind, node->loc);
    }
}

/* Functions */

static Symbol *add_parameter(Symbol *function, Symbol *param)
{
    PUSH(function->params, param);
    return param;
}

static void bind_parameter(Rewriter *r, Symbol *rewritten, const Symbol *param, bool by_pointee)
{
    Symbol *array = add_parameter(
        rewritten, new_array(param->name, by_pointee ? unqualified(param->type->base) : param->type,
                             param->loc));
    Node *node = by_pointee ? make_address(lane(array)) : lane(array);

    if (by_pointee && changes(rewritten->scalar->body, param))
        node = lane(temporary(r, param->name, convert(node, param->type), NULL));
    bind(r, param, node);
}

/* Until the first early return, the lanes that are running are those that were called. */
static void body(Rewriter *r, const Node *block)
{
    bool has_own_mask = false;

    EACH(node, block->kids) {
        if (node->kind == N_RETURN) {
            if (KID(node, 0))
                store(r, lane(r->result), value(r, KID(node, 0)),
                      has_own_mask ? NULL : zero(r->result->type, node->loc));
            return;
        }
        if (!has_own_mask && jumps_out(node, N_RETURN)) {
            if (r->result && is_real(r->result->type))
                emit_for_lanes(r,
                               make_assignment(lane(r->result), zero(r->result->type, block->loc)));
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

static Symbol *rewrite(Symbol *function, bool masked, uint64_t by_pointee, Map *variants)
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
    Rewriter r = {.variants = variants, .block = make_leaf(N_BLOCK, NULL, loc), .region = &region};
    r.isa = add_parameter(rewritten, make_local("isa", &int_type, loc));
    if (masked)
        region.mask = add_parameter(rewritten, new_array("called", &int_type, loc));
    if (function->type->base->kind != TY_VOID)
        r.result = add_parameter(rewritten, new_array("result", function->type->base, loc));
    EACH(param, function->params)
        bind_parameter(&r, rewritten, param, by_pointee >> param_at & 1);
    body(&r, function->body);
    rewritten->body = with_declarations(&r);
    return rewritten;
}

Symbol *rewrite_for_lanes(Symbol *function)
{
    uint64_t by_pointee = 0;

    EACH(param, function->params)
        by_pointee |= (uint64_t)(param->type->kind == TY_POINTER) << param_at;
    return rewrite(function, false, by_pointee, NEW(Map));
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
