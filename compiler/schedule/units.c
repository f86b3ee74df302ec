/* Cuts the CPU's code for a large program into units, which can be compiled at the same time.
 *
 * Each unit takes ufuncs in turn until it is full. A short function is copied into each unit that
 * calls it, so that it can be inlined there. A long one is defined by the first, and so is whatever
 * must have one address. The cuts depend on the source alone, and not on how many jobs run. */
#include "analysis/cost.h"
#include "schedule/schedule.h"
#include "tree/tuning.h"

enum { INSTRUCTION_SETS = 3 };

typedef struct Cutter {
    Program *program;
    Map single;        /* the definitions that may not be copied */
    Map homes[SHAPES]; /* a definition -> the unit that has it */

    /* Of the unit in hand */
    CodeUnit *unit;
    Map seen[SHAPES], listed;
    Shape shape;
    int64_t size;
} Cutter;

/* A copy of a string would have another address. */
static bool is_text(const Node *node)
{
    return node->kind == N_STRING;
}

static bool is_single(const Symbol *symbol)
{
    if (!symbol->is_defined)
        return false;
    if (symbol->is_shared)
        return true;
    /* A copy of a plain number lets the C compiler use its value. */
    if (symbol->kind == SYM_GLOBAL)
        return !innermost(symbol->type)->is_const || is_aggregate(symbol->type) ||
               is_pointer(symbol->type) || symbol->own.bits & ~USE_READ;
    if (symbol->is_inlined || symbol->shape.bits || symbol->variant == VARIANT_SIMD)
        return false;
    return symbol->is_outlined[0] || count_nodes(symbol->body) > SHARED_NODES ||
           find_node(symbol->body, is_text);
}

static void add(Cutter *c, Symbol *symbol);

static void add_named(Node *node, void *cutter)
{
    if (node->kind == N_SYMBOL && node->symbol->kind != SYM_LOCAL)
        add(cutter, node->symbol);
}

static void add(Cutter *c, Symbol *symbol)
{
    Shape outer = c->shape, shape = symbol->shape.bits ? symbol->shape : outer;
    int number = symbol->scalar ? shape_number(shape) : 0;
    CodeUnit *home = map_at(&c->homes[number], symbol);

    if (!map_add(&c->seen[number], symbol))
        return;
    if (home) {
        map_add(&home->exported[number], symbol);
        map_add(&c->unit->imported[number], symbol);
    } else {
        if (map_at(&c->single, symbol))
            map_set(&c->homes[number], symbol, c->unit);
        if (symbol->kind == SYM_FUNCTION)
            c->size += (int64_t)count_nodes(symbol->body) *
                       (symbol->scalar ? INSTRUCTION_SETS * shape.parts : 1);
        c->shape = shape;
        walk(symbol->body, add_named, c);
        c->shape = outer;
    }
    if (map_add(&c->listed, symbol))
        PUSH(c->unit->definitions, symbol);
}

static void open_unit(Cutter *c)
{
    Program *program = c->program;
    Symbol *for_all[] = {program->start, program->on_device.locate, program->kept};

    PUSH(program->units, c->unit = NEW(CodeUnit));
    memset(c->seen, 0, sizeof c->seen);
    c->listed = (Map){0};
    c->size = 0;
    for (int i = 0; i < COUNT_OF(for_all); i++) {
        if (!for_all[i])
            continue;
        map_add(&c->single, for_all[i]);
        add(c, for_all[i]);
    }
}

/* The templates have all of a function that is not heavy inlined, for each instruction set. */
static int64_t size_of_loops(const Ufunc *ufunc)
{
    int64_t size = 0;

    EACH(loop, ufunc->loops) {
        const HostSchedule *host = &loop->schedule.host;
        size += LOOP_NODES;
        if (host->has_isa_variants && host->strategy != BY_VECTORS)
            size += INSTRUCTION_SETS * estimate_function(loop->function).nodes;
    }
    return size;
}

static void find_needs_of_sse2(Program *program)
{
    Symbols roots = {0};
    Map only_wide = {0};

    EACH(loop, program->loops) {
        const HostSchedule *host = &loop->schedule.host;
        if (host->layouts.across && !host->layouts.is_forced)
            map_add(&only_wide, host->layouts.across);
        if (is_scalar_on_sse2(loop))
            map_add(&only_wide, host->vectors.function);
    }
    EACH(root, program->host_roots)
        if (!map_at(&only_wide, root))
            PUSH(roots, root);
    Symbols reached = reachable(roots);
    EACH(symbol, reached)
        map_add(&program->needs_sse2, symbol);
}

void cut_into_units(Program *program)
{
    int64_t full = program->unit_size ? program->unit_size : UNIT_NODES;
    Symbols all = reachable(program->host_roots), pointed_to = functions_pointed_to(all);
    Cutter c = {.program = program};

    EACH(symbol, all)
        if (is_single(symbol))
            map_add(&c.single, symbol);
    EACH(function, pointed_to)
        if (function->is_defined)
            map_add(&c.single, function);
    /* Constructors ask about the objects that they set up, which must be in their own unit. */
    open_unit(&c);
    EACH(export, program->exports)
        add(&c, export);
    EACH(ufunc, program->ufuncs) {
        if (c.size >= full && c.unit->ufuncs.count > 0)
            open_unit(&c);
        PUSH(c.unit->ufuncs, ufunc);
        EACH(root, ufunc->host_roots)
            add(&c, root);
        c.size += size_of_loops(ufunc);
    }
    if (program->units.count == 1)
        program->units.count = 0;
    else
        find_needs_of_sse2(program);
}
