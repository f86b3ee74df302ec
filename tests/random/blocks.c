/* The arrays of a gufunc, and which of their elements a loop may use. */
#include "random/generate.h"

const char *const SIZE_NAMES[AXES] = {"m", "n"};

void add_block(Generator *g, Block block)
{
    g->scope.blocks[g->scope.block_count++] = block;
}

/* A local array, which lives in scratch memory. Its length is never 0. */
void declare_block(Generator *g)
{
    Axis axis = (Axis)below(g, AXES);
    Block block = {.kind = chance(g, 50) ? F32 : (Kind)(I8 + below(g, C64 - I8))};
    const char *name = local_name(g, "work"), *size = SIZE_NAMES[axis];

    block.has_axis[axis] = true;
    PUSH(block.names, name);
    putf(&g->out, "%s %s[%s%s + 1];\n", NUMBERS[block.kind].name, name, chance(g, 30) ? "2 * " : "",
         size);
    if (chance(g, 50))
        putf(&g->out, "memset(%s, 0, sizeof %s);\n", name, name);
    else
        putf(&g->out, "for (int i = 0; i < (int)%s; i++) %s[i] = i ^ (k & 63);\n", size, name);
    add_block(g, block);
}

void declare_block_pointer(Generator *g)
{
    Block *block = &g->scope.blocks[below(g, g->scope.block_count)];
    const char *name = local_name(g, "same");
    bool has_rows = block->has_axis[ALONG_M] && block->has_axis[ALONG_N];

    if (has_rows)
        return; /* its type would have a length of 0 when n is */
    putf(&g->out, "%s%s *%s = %s;\n", block->is_fixed ? "const " : "", NUMBERS[block->kind].name,
         name, block->names.items[0]);
    PUSH(block->names, name);
}

/* A marked loop either only reads a block, or uses only the elements at its own index. It only
 * reads the variables from outside, and not those that could be elements. */
void enter_axis(Generator *g, Axis axis, const char *index, bool is_marked)
{
    Scope *scope = &g->scope;

    PUSH(scope->indices[axis], index);
    if (!is_marked)
        return;
    for (int i = 0; i < scope->block_count; i++) {
        Block *block = &scope->blocks[i];
        if (block->has_axis[axis] && !block->is_fixed && !block->pinned[axis] && chance(g, 85))
            block->pinned[axis] = index;
        else
            block->is_fixed = true;
    }
    for (int i = 0; i < scope->variables.count; i++) {
        Place *variable = &scope->variables.items[i];
        variable->is_fixed = true;
        variable->is_hidden |= variable->is_indirect;
    }
}

/* NULL if we are in no loop along that axis. */
static const char *subscript(Generator *g, const Block *block, Axis axis)
{
    Strings indices = g->scope.indices[axis];

    if (block->pinned[axis] || indices.count == 0)
        return block->pinned[axis];
    const char *index = indices.items[chance(g, 70) ? indices.count - 1 : below(g, indices.count)];
    return chance(g, 8) ? format("%s / 2", index) : index;
}

static void offer_element(Generator *g, const Block *block, const char *name)
{
    const char *text = name;

    for (Axis axis = 0; axis < AXES; axis++) {
        const char *index = block->has_axis[axis] ? subscript(g, block, axis) : "";
        if (!index)
            return;
        if (block->has_axis[axis])
            text = format("%s[%s]", text, index);
    }
    add_variable(g, (Place){.text = text,
                            .type = &NUMBERS[block->kind],
                            .is_fixed = block->is_fixed,
                            .is_indirect = true});
}

/* The inputs are the first blocks. They come last here, which makes them the likeliest to be read.
 */
void offer_elements(Generator *g)
{
    for (int i = g->scope.block_count - 1; i >= 0; i--)
        EACH(name, g->scope.blocks[i].names)
            offer_element(g, &g->scope.blocks[i], name);
}
