/* Describes to the templates the pairs of loops that `reduce` fuses. */
#include "emit/fusions.h"

/* The loops have been described in the order of their ufuncs. */
static Value *described(const Emitter *e, const Program *program, const Loop *wanted)
{
    int at = 0;

    EACH(ufunc, program->ufuncs) {
        EACH(loop, ufunc->loops) {
            if (loop == wanted)
                return e->loops->items.items[at];
            at++;
        }
    }
    return NULL;
}

/* The fold's own element function may be in another unit, or further down in this one. */
static void describe_own_fold(Emitter *e, const Value *fold, Value *value)
{
    Value *copy = add_copy(set_list(value, "own_fold"), fold);
    const char *symbol = unique_name(&e->names->taken, format("%s_fold", text_of(value, "symbol")));

    set_text(copy, "symbol", symbol);
    set_text(value, "own_symbol", symbol);
}

static void describe_fusion(Emitter *e, const Loop *loop, Fusion fusion, const Value *map,
                            Value *fold, Value *value)
{
    const Value *operands = map_get(&map->fields, "operands");

    map_put(&value->fields, "fold", fold);
    map_put(&value->fields, "result", operands->items.items[loop->nin]);
    set_text(value, "symbol",
             unique_name(&e->names->taken,
                         format("%s_by_%s", text_of(map, "symbol"), ascii_name(fusion.ufunc))));
    set_text(value, "ufunc", fusion.ufunc);
    set_number(value, "index", fusion.index);
    set_number(value, "batch", fusion.batch);
    set_number(value, "blocks", loop->schedule.cost.is_light ? 3 : 1);
    set_text(value, "stack",
             loop->may_recurse || fusion.fold->may_recurse ? "UF_RECURSION_STACK" : "0");
    set_flag(value, "on_host", fusion.on_host);
    set_flag(value, "on_device", fusion.on_device);
    if (fusion.on_host)
        describe_own_fold(e, fold, value);
}

static void describe_fusions_of(Emitter *e, const Program *program, const Loop *loop, Value *map)
{
    Value *fusions = set_list(map, "fusions");
    Strings launchers = {0};

    EACH(fusion, loop->schedule.fusions) {
        if (!fusion.on_host && !fusion.on_device)
            continue;
        Value *value = add_item(fusions);
        describe_fusion(e, loop, fusion, map, described(e, program, fusion.fold), value);
        PUSH(launchers, fusion.on_device ? format("%s_launch", text_of(value, "symbol")) : "NULL");
    }
    set_flag(map, "has_fusions", launchers.count > 0);
    set_text(map, "fused_launchers", join(launchers, ", "));
}

void describe_fusions(Emitter *e, const Program *program)
{
    int at = 0;

    EACH(ufunc, program->ufuncs)
        EACH(loop, ufunc->loops)
            describe_fusions_of(e, program, loop, e->loops->items.items[at++]);
}
