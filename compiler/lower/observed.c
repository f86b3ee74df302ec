/* Generated code is built as if math had no effects, so that it vectorises. But a loop that calls
 * outside code can see errno, and through <fenv.h> the flags and the rounding mode. For such a loop
 *
 *     errno = 0;  y = exp(x) / z;  return fetestexcept(FE_ALL_EXCEPT);
 *
 * becomes
 *
 *     errno = 0;  y = uf_pinned(uf_pinned(library_exp(x)) / uf_pinned(z));  return ...
 *
 * where library_exp is the C library's function under a name that the C compiler does not know, and
 * uf_pinned keeps a computation between the calls that it was written between. */
#include "analysis/uses.h"
#include "lower/lower.h"

/* What a loop can see. */
enum { SEES_ERRNO = 1, SEES_ENVIRONMENT = 2 };

typedef struct Observer {
    int sight;
    Map others;    /* the definitions that loops which see nothing use too */
    Map rewritten; /* a definition -> itself or its copy, once that has been rewritten */
    Map library;   /* name -> the library's function */
} Observer;

static bool may_touch_environment(const Node *node)
{
    return node->kind == N_ASSEMBLY ||
           (node->kind == N_BUILTIN && node->library == &other_builtin &&
            strstr(node->text, "csr"));
}

static bool may_read_errno(const Symbol *symbol)
{
    return !symbol->is_defined &&
           (!position_of(symbol->loc).is_system || starts_with(symbol->name, "__errno") ||
            is_one_of(symbol->name, "errno signgam perror warn err error syslog"));
}

static int sight_of(const Loop *loop)
{
    static const char FENV[] =
        "feclearexcept fetestexcept fegetexceptflag fesetexceptflag fegetenv "
        "fesetenv feholdexcept feupdateenv fesetround fesetmode "
        "feenableexcept";
    Symbols reached = reachable_from(loop->function);
    int sight = 0;

    EACH(symbol, reached) {
        if (may_read_errno(symbol))
            sight |= SEES_ERRNO;
        if ((!symbol->is_defined && is_one_of(symbol->name, FENV)) ||
            find_node(symbol->body, may_touch_environment))
            sight |= SEES_ERRNO | SEES_ENVIRONMENT;
    }
    return sight;
}

bool sees_environment(const Loop *loop)
{
    return sight_of(loop) & SEES_ENVIRONMENT;
}

static bool is_inexact(const Node *node)
{
    return node && node->type && (node->type->kind == TY_FLOAT || node->type->kind == TY_COMPLEX);
}

static void pin(Node *value)
{
    Node *inner = NEW(Node);

    *inner = *value;
    *value = *make_helper(HELP_PINNED, unqualified(value->type), value->loc, inner);
}

/* The C name of a math function whose effects the loop could see, or NULL. */
static const char *observable_name(const Observer *o, const Node *node)
{
    if (node->kind != N_BUILTIN || !node->library || !(node->library->flags & LIB_FAMILY))
        return NULL;
    if (node->library->flags & LIB_NEVER_FAILS && !(o->sight & SEES_ENVIRONMENT))
        return NULL;
    return node->text;
}

static void call_library(Observer *o, Node *call, const char *name)
{
    Symbol *function = map_get(&o->library, name);
    Node *real = make_node(N_CALL, call->type, call->loc, NULL);

    if (call->library == &narrow_nexttoward) /* the front end has narrowed this argument */
        ARGUMENT(call, 1) = convert(ARGUMENT(call, 1), &long_double_type);
    if (!function) {
        Type *type = NEW(Type);
        *type = (Type){.kind = TY_FUNCTION, .size = 1, .base = call->type};
        EACH(argument, call->kids)
            PUSH(type->params, unqualified(argument->type));
        map_put(&o->library, name, function = NEW(Symbol));
        *function = (Symbol){
            .kind = SYM_FUNCTION, .name = name, .link_name = name, .type = type, .loc = call->loc};
    }
    CALLEE(real) = make_reference(function, call->loc);
    EACH(argument, call->kids)
        PUSH(real->kids, argument);
    *call = *real;
}

/* clang knows a function like rint by the name that it links to, and would merge two calls of it.
 */
static void pin_call(Node *call)
{
    for (int i = 1; i < call->kids.count; i++)
        if (is_inexact(KID(call, i)))
            pin(KID(call, i));
    if (call->type->kind != TY_VOID)
        pin(call);
}

/* Whether it rounds or compares. */
static bool computes(const Node *node)
{
    bool is_operation = is_binary(node, ~(OP_COMMA | OPS_LOGICAL)) ||
                        (node->kind == N_CAST && node->type->kind != TY_VOID) ||
                        (is_update(node) && !is_assignment(node));

    return is_operation && (is_inexact(node) || is_inexact(KID(node, 0)) ||
                            is_inexact(KID(node, node->kids.count - 1)));
}

/* Whether it is a test that raises nothing for a NaN, though it is done with `<`, which does. */
static bool is_quiet_test(const Node *node)
{
    if (node->kind == N_BINARY)
        return node->text != NULL;
    return node->kind == N_BUILTIN && node->library && node->library->flags & LIB_GENERIC &&
           !starts_with(node->text, "isnan") && !starts_with(node->text, "isunordered") &&
           !starts_with(node->text, "signbit");
}

/* isinf(x) becomes ({ number = x; number != number ? 0 : isinf(uf_pinned(number)); }) */
static void spare_nans(Node *test)
{
    Loc loc = test->loc;
    Node *block = make_leaf(N_BLOCK, NULL, loc), *inner = NEW(Node);
    bool classifies = starts_with(test->text, "fpclassify");
    Node *value = inner, *for_nan = make_number(&int_type, 0, loc);

    *inner = *test;
    for (int i = 0; i < inner->kids.count; i++) {
        Node *argument = KID(inner, i);
        Symbol *number = make_local("number", unqualified(argument->type), loc);
        PUSH(block->kids, make_declaration(number, argument));
        pin(KID(inner, i) = make_reference(number, loc));
        if (classifies && i == 0)
            for_nan = make_reference(number, loc);
        if (!is_inexact(argument))
            continue;
        Node *is_nan = make_binary(OP_NOT_EQUAL, &int_type, make_reference(number, loc),
                                   make_reference(number, loc));
        value = make_node(N_CHOICE, &int_type, loc, is_nan, copy_tree(for_nan), value);
    }
    PUSH(block->kids, value);
    *test = *make_node(N_BLOCK_VALUE, &int_type, loc, block);
    pin(test);
}

static Symbol *observable(Observer *o, Symbol *symbol);

static void rewrite(Observer *o, Node *node, bool is_code)
{
    if (!node)
        return;
    EACH(kid, node->kids)
        rewrite(o, kid, is_code);
    if (node->kind == N_SYMBOL && node->symbol->kind != SYM_LOCAL)
        node->symbol = observable(o, node->symbol);
    if (is_code && observable_name(o, node)) {
        call_library(o, node, observable_name(o, node));
        if (o->sight & SEES_ENVIRONMENT)
            pin_call(node);
    }
    if (is_code && o->sight & SEES_ENVIRONMENT && is_quiet_test(node))
        spare_nans(node);
    if (!is_code || !(o->sight & SEES_ENVIRONMENT) || !computes(node))
        return;
    for (int i = is_update(node); i < node->kids.count; i++)
        pin(KID(node, i));
    pin(node);
}

/* A definition that other loops use is copied, so that they keep their speed and their targets. */
static Symbol *observable(Observer *o, Symbol *symbol)
{
    Symbol *own = map_at(&o->rewritten, symbol);

    if (own || !symbol->body)
        return own ? own : symbol;
    own = symbol;
    if (map_at(&o->others, symbol) && !symbol->is_shared && !is_mutable(symbol) &&
        (symbol->kind == SYM_FUNCTION || holds(symbol->type, is_pointer))) {
        own = NEW(Symbol);
        *own = *symbol;
        own->body = copy_tree(symbol->body);
    }
    map_set(&o->rewritten, symbol, own);
    rewrite(o, own->body, own->kind == SYM_FUNCTION);
    return own;
}

void keep_math_observable(Program *program)
{
    Observer o = {0};
    LIST(Loop *) observers = {0};
    Symbols blind = {0};

    EACH(loop, program->loops) {
        int sight = loop->flags & UF_LOOP_IN_ORDER ? sight_of(loop) : 0;
        o.sight |= sight;
        if (sight)
            PUSH(observers, loop);
        else
            PUSH(blind, loop->function);
        if (loop->schedule.host.without_effects)
            PUSH(blind, loop->schedule.host.without_effects);
    }
    Symbols others = reachable(blind);
    EACH(symbol, others)
        map_set(&o.others, symbol, symbol);
    EACH(loop, observers)
        loop->function = observable(&o, loop->function);
}
