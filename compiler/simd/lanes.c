/* Rewrites a function to work on a block of elements at once, an element to a lane.
 *
 * C compilers vectorise a straight run of arithmetic, but not across a library call or a loop. So
 * we make each variable an array with an element for each lane, and cut the function at those
 * points into short loops over the lanes. Branches and loops become masks of the lanes that take
 * them.
 *
 *     double f(double x)            void f_lanes(double result[32], double x[32])
 *     {                             {
 *         if (x > 0)                    for each l: taken[l] = x[l] > 0;
 *             x = log(x);       =>      if (any of taken) {
 *         return x + 1;                     for each l: argument[l] = taken[l] ? x[l] : 0.5;
 *     }                                     log_lanes(log_of, argument);
 *                                           for each l: x[l] = taken[l] ? log_of[l] : x[l];
 *                                       }
 *                                       for each l: result[l] = x[l] + 1;
 *                                   }
 */
#include "simd/lanes.h"

#include "simd/complex_lanes.h"
#include "simd/simd.h"

static Symbol *add_parameter(Symbol *function, Symbol *param)
{
    PUSH(function->params, param);
    return param;
}

static void bind_parameter(Rewriter *r, Symbol *rewritten, Symbol *param, bool by_pointee)
{
    if (param->is_uniform) {
        bind_local(r, param, refer_to(add_parameter(rewritten, param)));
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
    bind_local(r, param, node);
}

/* Until the first early return, the lanes that are running are those that were called. */
static void body(Rewriter *r, const Node *block)
{
    bool has_own_mask = false;

    EACH(node, block->kids) {
        if (node->kind == N_RETURN) {
            if (VALUE(node))
                emit_store(r, lane_of(r->result), lane_value(r, VALUE(node)),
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
        lane_statement(r, node);
    }
}

static Node *with_declarations(Rewriter *r)
{
    EACH(node, r->block->kids)
        PUSH(r->declarations, node);
    r->block->kids = r->declarations;
    return r->block;
}

Symbol *lane_function(Symbol *function, bool masked, uint64_t by_pointee, Map *variants,
                      Invariants invariants)
{
    const char *key =
        format("%p %d %llx", (void *)function, masked, (unsigned long long)by_pointee);
    Symbol *rewritten = map_get(variants, key);
    Loc loc = function->loc;

    if (rewritten)
        return rewritten;
    rewritten = function_like(function, function->name);
    rewritten->scalar = function;
    map_put(variants, key, rewritten);

    Region region = {.exit = N_RETURN};
    Rewriter r = {.variants = variants,
                  .original = function->body,
                  .invariants = invariants,
                  .block = make_leaf(N_BLOCK, NULL, loc),
                  .region = &region};
    r.isa = add_parameter(rewritten, make_local("isa", &int_type, loc));
    if (invariants.count > 0)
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

Symbol *rewrite_for_lanes(Symbol *function, Invariants invariants)
{
    uint64_t by_pointee = 0;

    EACH(param, function->params)
        by_pointee |= (uint64_t)(param->type->kind == TY_POINTER) << param_at;
    return lane_function(function, false, by_pointee, NEW(Map), invariants);
}

static void bind_to_itself(Node *node, void *rewriter)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        bind_local(rewriter, node->symbol, refer_to(node->symbol));
}

Node *rewrite_iterations(const Node *body, Symbol *isa, StandIns stand_ins, Node *live)
{
    Region region = {.exit = N_CONTINUE};
    Rewriter r = {.variants = NEW(Map),
                  .isa = isa,
                  .original = body,
                  .block = make_leaf(N_BLOCK, NULL, body->loc),
                  .region = &region};

    walk((Node *)body, bind_to_itself, &r);
    EACH(one, stand_ins)
        bind_local(&r, one.variable, one.node);
    if (live || jumps_out(body, N_CONTINUE))
        region.mask = new_mask(&r, "live", live, body->loc);
    lane_statement(&r, body);
    return with_declarations(&r);
}
