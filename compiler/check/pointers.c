/* Holds a function to what its prototype promises of each pointer: that it stays within one
 * element, leaves an input alone, and writes an output before it reads it. */
#include "analysis/extents.h"
#include "check/check.h"

typedef struct Tally {
    const Symbol *pointer;
    const Node *read;
    int reads, all;
} Tally;

/* Whether `node` is what the pointer points to, or a part of that. */
static bool is_pointee(const Node *node, const Symbol *pointer)
{
    if ((node->kind != N_INDEX && node->kind != N_MEMBER && !is_unary(node, OP_DEREFERENCE)) ||
        node->type->kind == TY_ARRAY)
        return false;
    do
        node = KID(node, 0);
    while (node->kind == N_INDEX || node->kind == N_CAST || node->kind == N_MEMBER ||
           is_unary(node, OP_DEREFERENCE) || is_binary(node, OP_ADD));
    return node->kind == N_SYMBOL && node->symbol == pointer;
}

/* Whether `node` stores to its first kid, or only says where it or a part of it is. */
static bool leaves_unread(const Node *node)
{
    return is_assignment(node) || node->kind == N_MEMBER ||
           is_unary(node, OP_ADDRESS | OP_DEREFERENCE | OPS_PART);
}

static void count_mention(Node *node, void *mentions)
{
    Tally *m = mentions;

    m->all += node->kind == N_SYMBOL && node->symbol == m->pointer;
    EACH(kid, node->kids) {
        if (kid && !(kid_at == 0 && leaves_unread(node)) && is_pointee(kid, m->pointer)) {
            m->reads++;
            m->read = m->read ? m->read : kid;
        }
    }
}

/* A read of *pointer in the first statement that names it, with nothing there that could write it
 * earlier. `*p = *p + 1` is such a read. */
static const Node *first_read(const Symbol *function, const Symbol *pointer)
{
    EACH(statement, function->body->kids) {
        Tally mentions = {.pointer = pointer};
        walk(statement, count_mention, &mentions);
        if (statement->kind == N_GOTO || statement->kind == N_LABEL)
            return NULL;
        bool stores = is_assignment(statement) && is_pointee(TARGET(statement), pointer);
        if (mentions.all > 0)
            return mentions.reads + stores == mentions.all ? mentions.read : NULL;
    }
    return NULL;
}

/* The functions that hand an operand on, to where it was seen. */
static Strings chain_to(const Loop *loop, Operand operand, SightingKind kind)
{
    Symbols reached = reachable_from(loop->function);
    Map owners = {0};
    Strings chain = {0};

    EACH(function, reached)
        EACH(param, function->params)
            map_set(&owners, param, function);
    for (const Symbol *pointer = loop->function->params.items[operand.param]; pointer;
         pointer = pointer->pointee.seen[kind].through) {
        const Symbol *owner = map_at(&owners, pointer);
        if (owner)
            add_to_chain(&chain, owner);
    }
    return chain;
}

static void note_chain(const Loop *loop, Operand operand, Strings chain, Diag *diag)
{
    if (chain.count > 1)
        diag_note(diag, loop->annotation->loc, "'%s' gets there through %s", operand.name,
                  join(chain, " -> "));
}

void check_pointer(const Loop *loop, Operand operand, Diag *diag)
{
    const Symbol *function = loop->function, *param = function->params.items[operand.param];
    Uses uses = param->pointee;
    bool is_single = operand.shape.count == 0 && !operand.is_string;
    bool is_record = param->type->base->kind == TY_RECORD;
    bool steps = is_single && uses.bits & (is_record ? USE_NEXT_RECORD : USE_OFFSET);
    SightingKind step = is_record ? FIRST_NEXT_RECORD : FIRST_OFFSET;
    Overreach beyond = is_single && !steps
                           ? find_overreach(function, param, operand.role == UF_READS)
                           : (Overreach){0};
    const Node *read;

    if (steps || beyond.node) {
        diag_error(diag, steps ? uses.seen[step].loc : beyond.node->loc,
                   "'%s' points to one element, but '%s' reaches beyond it; for a block, give it "
                   "array bounds or a signature in UF_GUVECTORIZE%s",
                   operand.name, function->name,
                   param->type->base->is_char && operand.role == UF_READS
                       ? format(", and for a string add 'string = (%s)'", operand.name)
                       : "");
        note_chain(loop, operand, steps ? chain_to(loop, operand, step) : beyond.chain, diag);
    } else if (operand.role == UF_READS && uses.bits & USE_WRITE) {
        diag_error(diag, uses.seen[FIRST_WRITE].loc, "'%s' writes to its input '%s'",
                   function->name, operand.name);
        note_chain(loop, operand, chain_to(loop, operand, FIRST_WRITE), diag);
    } else if (operand.role == UF_WRITES && !(uses.bits & (USE_WRITE | USE_ESCAPE | USE_LOST))) {
        diag_error(diag, param_loc(loop, operand.param),
                   "'%s' never writes its output '%s'; if it is an input, add 'in = (%s)'",
                   function->name, operand.name, operand.name);
    } else if (operand.role == UF_WRITES && !operand.is_named &&
               (read = first_read(function, param))) {
        diag_error(diag, read->loc,
                   "'%s' reads its output '%s' before writing it; add 'inout = (%s)' to update it, "
                   "or 'out = (%s)' to start from zero",
                   function->name, operand.name, operand.name, operand.name);
    }
}
