/* Calls, for find_overreach. It enters those that could get to the element, and judges those of the
 * C library by their prototypes. */
#include "analysis/follower.h"
#include "analysis/uses.h"

typedef struct Call {
    const Node *node;
    const Symbol *callee; /* NULL for a builtin, and where it is not known */
    LIST(Known) arguments;
} Call;

/* The C library */

static const Node *without_casts(const Node *node)
{
    while (node->kind == N_CAST)
        node = OPERAND(node);
    return node;
}

/* A length that is not constant is taken for two of whatever it counts. */
static int64_t guess_length(Follower *f, const Node *length)
{
    Knowledge before = f->now;
    Known number = follow_value(f, length);

    f->now = before;
    length = without_casts(length);
    if (number.kind == NUMBER)
        return number.value;
    if (!is_binary(length, OP_MULTIPLY))
        return 2;
    int64_t product = guess_length(f, LEFT(length)) * guess_length(f, RIGHT(length));
    return product < ENDLESS ? product : ENDLESS;
}

/* A pointer that was traced may have had its length beside it, and we may have lost that. */
static int64_t length_of(Follower *f, const Call *call, int i, Known pointer)
{
    Known length = call->arguments.items[i];
    bool is_free = length.kind == INPUT && !(length.value & (f->now.compared | f->now.tested));

    if (length.kind == NUMBER)
        return length.value;
    return is_free || !pointer.is_traced ? guess_length(f, ARGUMENT(call->node, i)) : 0;
}

/* The name of the library's function that is called, or NULL if it is some other. */
static const char *library_name(const Call *call)
{
    if (call->node->kind == N_BUILTIN)
        return call->node->text;
    const Symbol *callee = call->callee;
    return callee && !callee->is_defined && position_of(callee->loc).is_system ? callee->name
                                                                               : NULL;
}

static bool takes_bytes(const Call *call, const char *name)
{
    return call->node->kind == N_CALL || !starts_with(name, "__") ||
           starts_with(name, "__builtin_str") || starts_with(name, "__builtin_mem");
}

/* How far it reaches through argument `i`. The prototype tells: the lengths follow the pointers
 * that they are for, a `char *` with none is a string, and a `double *` is for one number. */
static int64_t library_extent(Follower *f, const Call *call, const char *name, int i)
{
    const Node *node = call->node;
    const Type *item = ARGUMENT(node, i)->type->base;
    bool is_text = item->is_char || starts_with(name, "wcs") || starts_with(name, "wmem");
    int fixed = call->callee ? call->callee->type->params.count : node->kids.count;
    int64_t bytes = item->size, one = item->kind == TY_VOID ? 0 : item->size;
    bool has_length = false;

    fixed = equal(name, "printf") ? 1 : fixed;
    if (i >= fixed) { /* a variable argument, after a format */
        const Node *text = fixed > 0 ? without_casts(ARGUMENT(node, fixed - 1)) : node;
        if (is_text && text->kind == N_STRING && strstr(text->text, "%s"))
            return ENDLESS;
        return strstr(name, "scanf") ? one : 0;
    }
    if (!takes_bytes(call, name) || (!is_text && item->kind != TY_VOID))
        return one;
    if (is_one_of(name, "strcmp strcpy") && without_casts(ARGUMENT(node, !i))->kind == N_STRING)
        return without_casts(ARGUMENT(node, !i))->type->length;
    for (int next = i + 1; next < fixed && bytes < ENDLESS; next++) {
        if (same_type(ARGUMENT(node, next)->type, &size_type)) {
            bytes *= length_of(f, call, next, call->arguments.items[i]);
            has_length = true;
        }
    }
    if (has_length)
        return bytes;
    return is_text ? ENDLESS : 0;
}

/* Any function */

/* It may write what it is given, and may check its numbers. */
static void pass_over(Follower *f, const Call *call)
{
    const Node *node = call->node;

    EACH(argument, call->arguments) {
        const Type *type = ARGUMENT(node, argument_at)->type;
        bool may_go_on =
            node->kind == N_CALL &&
            (!is_pointer(type) || type->base->kind == TY_VOID || holds(type->base, is_pointer));
        if (argument.kind == INPUT && node->kind == N_CALL)
            f->now.tested |= argument.value;
        if (node->kind == N_BUILTIN ? is_pointer(type) && !type->base->is_const
                                    : writes_argument(node, 1 + argument_at))
            forget_through(f, may_go_on ? (Known){0} : argument);
    }
    if (node->kind == N_CALL)
        forget_escaped(f);
}

Known follow_function(Follower *f, const Symbol *function)
{
    Jumps outer = f->jumps;
    Knowledge returned = {0};
    Known result = {0};
    bool was_doubtful = f->now.is_doubtful;
    int traced_tests = f->traced_tests;

    note_exposed(f, function);
    f->jumps = (Jumps){.returned = &returned, .result = &result};
    PUSH(f->chain, (Symbol *)function);
    follow(f, function->body);
    f->chain.count--;
    f->jumps = outer;
    f->now = knowledge_of_both(returned, f->now);
    f->now.is_doubtful = was_doubtful;
    return traced_if(f->traced_tests != traced_tests, result);
}

Known follow_call(Follower *f, const Node *node)
{
    Known function = node->kind == N_CALL ? follow_value(f, CALLEE(node)) : (Known){0};
    Call call = {node, function.kind == FUNCTION ? function.object : NULL, {0}};
    const Symbol *callee = call.callee;
    const char *name = library_name(&call);
    bool is_handed_on = leads_to_element(f, (Known){0});

    for (int i = 0; i < node->kids.count - first_argument(node); i++) {
        Known argument = follow_value(f, ARGUMENT(node, i));
        PUSH(call.arguments, traced_if(callee && !callee_of(node), argument));
    }
    EACH(argument, call.arguments) {
        is_handed_on |= leads_to_element(f, argument);
        if (name && is_in_element(argument))
            note_reach(f, ARGUMENT(node, argument_at), argument,
                       library_extent(f, &call, name, argument_at));
    }
    if (!is_handed_on || !callee || !callee->body || has_symbol(f->chain, callee) ||
        ++f->calls > MAX_CALLS) {
        pass_over(f, &call);
        return (Known){0};
    }
    EACH(param, callee->params)
        follow_definition(f, param,
                          param_at < call.arguments.count ? call.arguments.items[param_at]
                                                          : (Known){0});
    Known result = follow_function(f, callee);
    if (f->found.node && position_of(f->found.node->loc).is_system)
        f->found.node = node; /* a line that the user wrote */
    return result;
}
