/* Follows the pointer through the calls that it is handed to, along with the constants that go with
 * it. So `copy(&c, p, 1)` is told from `copy(t, p, sizeof t)`, and a branch for another size is not
 * taken. What is not constant is not followed, and so is never blamed. */
#include "analysis/extents.h"

#include "analysis/uses.h"

enum { ENDLESS = INT32_MAX, MAX_CALLS = 1000 };

/* What is known of a value. */
typedef struct Known {
    enum { NOTHING, NUMBER, ADDRESS } kind;
    int64_t value; /* the number, or the bytes from the element's start; at most ENDLESS in size */
} Known;

typedef struct Search {
    int64_t size; /* of the element */
    Symbols chain;
    int calls;
    Overreach found;
} Search;

typedef struct Frame {
    Search *search;
    Map variables; /* those that never change -> what is Known of them */
    Known result;
    int returns;
} Frame;

static Known evaluate(Frame *f, const Node *node);
static bool run(Frame *f, const Node *statement);

static Known known(int kind, int64_t value)
{
    return value >= -ENDLESS && value <= ENDLESS ? (Known){kind, value} : (Known){0};
}

static void reach(Frame *f, const Node *node, Known address, int64_t bytes)
{
    Search *s = f->search;

    if (address.kind != ADDRESS || bytes == 0 || s->found.node ||
        (address.value >= 0 && address.value + bytes <= s->size))
        return;
    s->found.node = node;
    EACH(function, s->chain)
        PUSH(s->found.chain, function->name);
}

static Known stepped(Known address, Known steps, int64_t size)
{
    bool is_known = address.kind == ADDRESS && steps.kind == NUMBER && size <= ENDLESS;
    return is_known ? known(ADDRESS, address.value + steps.value * size) : (Known){0};
}

static Known address_of(Frame *f, const Node *object)
{
    if (object->kind == N_MEMBER)
        return stepped(address_of(f, WHOLE(object)), known(NUMBER, object->field->offset), 1);
    if (object->kind == N_INDEX) {
        Known start = evaluate(f, POINTER(object));
        return stepped(start, evaluate(f, INDEX(object)), object->type->size);
    }
    if (is_unary(object, OP_DEREFERENCE))
        return evaluate(f, POINTER(object));
    if (object->kind != N_SYMBOL)
        evaluate(f, object);
    return (Known){0};
}

static Known compute(Op op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return known(NUMBER, op == OP_ADD ? a + b : a - b);
    case OP_MULTIPLY:
        return known(NUMBER, a * b);
    case OP_DIVIDE:
        return a >= 0 && b > 0 ? known(NUMBER, a / b) : (Known){0};
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return known(NUMBER, (a == b) == (op == OP_EQUAL));
    case OP_LESS:
    case OP_AT_LEAST:
        return known(NUMBER, (a < b) == (op == OP_LESS));
    case OP_GREATER:
    case OP_AT_MOST:
        return known(NUMBER, (a > b) == (op == OP_GREATER));
    case OP_AND:
    case OP_OR:
        return known(NUMBER, op == OP_AND ? a && b : a || b);
    default:
        return (Known){0};
    }
}

static Known evaluate_binary(Frame *f, const Node *node)
{
    Known left = evaluate(f, LEFT(node));

    if (node->op & OPS_LOGICAL && left.kind == NUMBER && (left.value != 0) == (node->op == OP_OR))
        return known(NUMBER, left.value != 0);
    Known right = evaluate(f, RIGHT(node));
    if (node->op == OP_COMMA)
        return right;
    if (node->op & OPS_SUM && is_pointer(node->type))
        return stepped(left, right,
                       node->op == OP_ADD ? node->type->base->size : -node->type->base->size);
    return left.kind == NUMBER && right.kind == NUMBER ? compute(node->op, left.value, right.value)
                                                       : (Known){0};
}

/* The C library */

static const Node *without_casts(const Node *node)
{
    while (node->kind == N_CAST)
        node = OPERAND(node);
    return node;
}

/* A length that is not constant is taken for two of whatever it counts. */
static int64_t length_of(Frame *f, const Node *length)
{
    Known number = evaluate(f, length);

    length = without_casts(length);
    if (number.kind == NUMBER)
        return number.value;
    if (!is_binary(length, OP_MULTIPLY))
        return 2;
    int64_t product = length_of(f, LEFT(length)) * length_of(f, RIGHT(length));
    return product < ENDLESS ? product : ENDLESS;
}

/* The name of the library's function that `call` calls, or NULL if it is some other. */
static const char *library_callee(const Node *call)
{
    if (call->kind == N_CALL) {
        const Symbol *callee = callee_of(call);
        bool is_library = callee && !callee->is_defined && position_of(callee->loc).is_system;
        return is_library ? callee->name : NULL;
    }
    bool takes_bytes =
        starts_with(call->text, "__builtin_str") || starts_with(call->text, "__builtin_mem");
    return takes_bytes || !starts_with(call->text, "__") ? call->text : NULL;
}

/* How far it reaches through argument `i`. The prototype tells: the lengths follow the pointers
 * that they are for, and a `char *` with none is a string. */
static int64_t library_extent(Frame *f, const Node *call, const char *name, int i)
{
    const Type *item = ARGUMENT(call, i)->type->base;
    bool is_text = item->is_char || starts_with(name, "wcs") || starts_with(name, "wmem");
    int fixed = call->kind == N_CALL ? callee_of(call)->type->params.count : call->kids.count;
    int64_t bytes = item->size;
    bool has_length = false;

    fixed = equal(name, "printf") ? 1 : fixed;
    if (i >= fixed) { /* a variable argument, after a format */
        const Node *text = without_casts(ARGUMENT(call, fixed - 1));
        return is_text && text->kind == N_STRING && strstr(text->text, "%s") ? ENDLESS : 0;
    }
    if (!is_text && item->kind != TY_VOID)
        return 0;
    if (is_one_of(name, "strcmp strcpy") && without_casts(ARGUMENT(call, !i))->kind == N_STRING)
        return without_casts(ARGUMENT(call, !i))->type->length;
    for (int next = i + 1; next < fixed && bytes < ENDLESS; next++) {
        if (same_type(ARGUMENT(call, next)->type, &size_type)) {
            bytes *= length_of(f, ARGUMENT(call, next));
            has_length = true;
        }
    }
    if (has_length)
        return bytes;
    return is_text ? ENDLESS : 0;
}

/* Calls and statements */

static void define(Frame *f, const Symbol *variable, Known value)
{
    Known *kept = NEW(Known);

    *kept = value;
    if (never_changes(variable))
        map_set(&f->variables, variable, kept);
}

static Known enter(Frame *inner, const Symbol *function)
{
    PUSH(inner->search->chain, (Symbol *)function);
    run(inner, function->body);
    inner->search->chain.count--;
    return inner->returns == 1 ? inner->result : (Known){0};
}

static Known evaluate_call(Frame *f, const Node *call)
{
    const Symbol *callee = call->kind == N_CALL ? callee_of(call) : NULL;
    const char *name = library_callee(call);
    Frame inner = {.search = f->search};
    bool is_handed_on = false;

    for (int i = 0; i < call->kids.count - first_argument(call); i++) {
        Known argument = evaluate(f, ARGUMENT(call, i));
        is_handed_on |= argument.kind == ADDRESS;
        if (name && argument.kind == ADDRESS)
            reach(f, ARGUMENT(call, i), argument, library_extent(f, call, name, i));
        if (callee && i < callee->params.count)
            define(&inner, callee->params.items[i], argument);
    }
    if (!is_handed_on || !callee || !callee->body || has_symbol(f->search->chain, callee) ||
        ++f->search->calls > MAX_CALLS)
        return (Known){0};
    return enter(&inner, callee);
}

static Known evaluate_cast(Frame *f, const Node *cast)
{
    Known operand = evaluate(f, OPERAND(cast));

    if (operand.kind == ADDRESS)
        return is_pointer(cast->type) ? operand : (Known){0};
    bool is_kept = cast->type->kind == TY_INT && operand.value >= 0 &&
                   (cast->type->size >= 4 || operand.value <= INT8_MAX);
    return is_kept ? operand : (Known){0};
}

static Known evaluate(Frame *f, const Node *node)
{
    const Known *variable = node->kind == N_SYMBOL ? map_at(&f->variables, node->symbol) : NULL;

    if (variable || node->kind == N_INT)
        return variable ? *variable : known(NUMBER, node->integer);
    if (takes_address(node))
        return address_of(f, OPERAND(node));
    if (node->kind == N_CAST)
        return evaluate_cast(f, node);
    if (node->kind == N_BINARY)
        return evaluate_binary(f, node);
    if (node->kind == N_CALL || node->kind == N_BUILTIN)
        return evaluate_call(f, node);
    if (node->kind == N_MEMBER || node->kind == N_INDEX || is_unary(node, OP_DEREFERENCE)) {
        bool is_bit_field = node->kind == N_MEMBER && node->field->bits >= 0;
        reach(f, node, address_of(f, node), is_bit_field ? 1 : node->type->size);
    } else if (node->kind == N_CHOICE) {
        Known test = evaluate(f, CONDITION(node));
        if (test.kind == NUMBER)
            return evaluate(f, test.value ? THEN(node) : ELSE(node));
        evaluate(f, THEN(node));
        evaluate(f, ELSE(node));
    } else {
        EACH(kid, node->kids)
            run(f, kid);
    }
    return (Known){0};
}

static bool has_case(const Node *statement, Known value)
{
    for (; statement->kind == N_CASE; statement = BODY(statement)) {
        const Node *first = VALUE(statement),
                   *last = LAST_VALUE(statement) ? LAST_VALUE(statement) : first;
        if (first ? value.kind == NUMBER && first->integer <= value.value &&
                        value.value <= last->integer
                  : value.kind == NOTHING)
            return true;
    }
    return false;
}

/* The position in a block of the case for `value`, or else of the default; or else its end. */
static int case_for(const Node *block, Known value)
{
    EACH(statement, block->kids)
        if (has_case(statement, value))
            return statement_at;
    return value.kind == NOTHING ? block->kids.count : case_for(block, (Known){0});
}

/* After a jump, only a statement with a label is reached. A known `switch` has no other way in. */
static bool run_block(Frame *f, const Node *block, int first, bool has_entries)
{
    bool goes_on = true;

    for (int i = first; i < block->kids.count; i++)
        if (goes_on || (has_entries && has_entry(KID(block, i))))
            goes_on = run(f, KID(block, i));
    return goes_on;
}

/* False if control is sure not to come out at its end. */
static bool run(Frame *f, const Node *statement)
{
    if (!statement || statement->type) {
        if (statement)
            evaluate(f, statement);
        return true;
    }
    switch (statement->kind) {
    case N_BLOCK:
        return run_block(f, statement, 0, true);
    case N_DECLARE:
        if (INITIALISER(statement))
            define(f, statement->symbol, evaluate(f, INITIALISER(statement)));
        return true;
    case N_IF: {
        Known test = evaluate(f, CONDITION(statement));
        if (test.kind == NUMBER)
            return run(f, test.value ? THEN(statement) : ELSE(statement));
        bool goes_on = run(f, THEN(statement));
        return run(f, ELSE(statement)) || goes_on;
    }
    case N_SWITCH: {
        Known value = evaluate(f, VALUE(statement));
        if (value.kind == NUMBER && BODY(statement)->kind == N_BLOCK)
            run_block(f, BODY(statement), case_for(BODY(statement), value), false);
        else
            run(f, BODY(statement));
        return true;
    }
    case N_LOOP: {
        run(f, START(statement));
        Known test = CONDITION(statement) ? evaluate(f, CONDITION(statement)) : (Known){0};
        if (test.kind != NUMBER || test.value) {
            run(f, BODY(statement));
            run(f, STEP(statement));
        }
        return true;
    }
    case N_CASE:
    case N_LABEL:
        return run(f, BODY(statement));
    case N_RETURN:
        f->returns++;
        f->result = VALUE(statement) ? evaluate(f, VALUE(statement)) : (Known){0};
        return false;
    default:
        EACH(kid, statement->kids)
            run(f, kid);
        return statement->kind == N_DO || statement->kind == N_ASSEMBLY;
    }
}

Overreach find_overreach(const Symbol *function, const Symbol *pointer)
{
    Search search = {.size = pointer->type->base->size};
    Frame frame = {.search = &search};

    define(&frame, pointer, known(ADDRESS, 0));
    enter(&frame, function);
    return search.found;
}
