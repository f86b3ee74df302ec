/* Starts by taking everything for uniform, and goes through the function until it finds no more
 * that is not. */
#include "analysis/uniformity.h"

#include "analysis/vectors.h"

enum { LONGEST_STRIDE = 1 << 20 }; /* so that the strides of all lanes add up to an int */

bool is_interleaved(const Uniformity *u, const Family *family)
{
    return family && family != u->aliases->plain && !map_at(&u->plain_families, family);
}

/* Values */

static Form varying(uint64_t inputs)
{
    return (Form){VARYING, 0, inputs};
}

static Form linear(int64_t stride, uint64_t inputs)
{
    if (stride < -LONGEST_STRIDE || stride > LONGEST_STRIDE)
        return varying(inputs);
    return (Form){LINEAR, stride, inputs};
}

/* Of a + factor * b. */
static Form sum(Form a, Form b, int64_t factor)
{
    uint64_t inputs = a.inputs | b.inputs;

    if (a.spread == UNIFORM && b.spread == UNIFORM)
        return (Form){UNIFORM, 0, inputs};
    if (a.spread == VARYING || b.spread == VARYING)
        return varying(inputs);
    if (b.spread == LINEAR && factor != (int32_t)factor)
        return varying(inputs);
    return linear(a.stride + factor * b.stride, inputs);
}

/* Of an operation that is neither a sum nor a multiple. */
static Form not_linear(Form form)
{
    return form.spread == LINEAR ? varying(form.inputs) : form;
}

static Form stepped(const Uniformity *u, const Node *pointer, const Node *steps, int sign)
{
    Form form = sum(form_of(u, pointer), form_of(u, steps), sign * pointer->type->base->size);

    return is_interleaved(u, family_of_pointer(u->aliases, pointer)) ? not_linear(form) : form;
}

Form form_of_address(const Uniformity *u, const Node *place)
{
    if (place->kind == N_MEMBER)
        return form_of_address(u, WHOLE(place));
    if (place->kind == N_INDEX)
        return stepped(u, POINTER(place), INDEX(place), 1);
    if (is_unary(place, OP_DEREFERENCE))
        return form_of(u, OPERAND(place));
    if (place->kind != N_SYMBOL || place->symbol->kind != SYM_LOCAL)
        return (Form){UNIFORM, 0, 0};
    if (is_interleaved(u, family_of_place(u->aliases, place)))
        return (Form){UNIFORM, 0, EVERY_INPUT};
    return linear(place->type->size, EVERY_INPUT);
}

/* A narrower unsigned number may wrap around between one lane and the next. A signed one may not,
 * and a wide one wraps as addresses do. */
static bool keeps_stride(const Uniformity *u, const Type *type)
{
    bool never_wraps = type->size == 4 && !type->is_unsigned && !u->wraps;

    return type->kind == TY_INT && (type->size == 8 || never_wraps);
}

static Form form_of_binary(const Uniformity *u, const Node *node)
{
    const Node *left = LEFT(node), *right = RIGHT(node);
    int sign = node->op == OP_SUBTRACT ? -1 : 1;
    Form nothing = {0};

    if (is_pointer(node->type))
        return is_pointer(left->type) ? stepped(u, left, right, sign) : stepped(u, right, left, 1);
    if (keeps_stride(u, node->type) && is_integer(left->type)) {
        if (node->op & OPS_SUM)
            return sum(form_of(u, left), form_of(u, right), sign);
        if (node->op == OP_MULTIPLY && right->kind == N_INT)
            return sum(nothing, form_of(u, left), right->integer);
        if (node->op == OP_MULTIPLY && left->kind == N_INT)
            return sum(nothing, form_of(u, right), left->integer);
    }
    return not_linear(sum(form_of(u, left), form_of(u, right), 1));
}

static bool cast_keeps_stride(const Type *to, const Type *from)
{
    if (is_pointer(to) && is_pointer(from))
        return true;
    return to->kind == TY_INT && from->kind == TY_INT && to->size <= 8 &&
           (to->size == 8 || holds_all_of(to, from));
}

/* An argument that is interleaved leads each lane to its own numbers, even if it is uniform. */
static Form form_of_operands(const Uniformity *u, const Node *node)
{
    bool is_call = node->kind == N_CALL || node->kind == N_BUILTIN;
    Form form = {0};

    if (u->math_varies && is_call &&
        (is_vector_math(node) || (node->normal_callee && find_through_calls(node, is_vector_math))))
        return varying(EVERY_INPUT);
    EACH(kid, node->kids) {
        form = not_linear(sum(form, form_of(u, kid), 1));
        if (is_call && is_pointer(kid->type) &&
            is_interleaved(u, family_of_pointer(u->aliases, kid)))
            form = varying(EVERY_INPUT);
    }
    return form;
}

Form form_of(const Uniformity *u, const Node *node)
{
    if (is_variable(node)) {
        const Form *form = map_at(&u->forms, node->symbol);
        return form ? *form : (Form){0};
    }
    if (is_place(node)) {
        bool is_own = is_interleaved(u, family_of_place(u->aliases, node));
        return is_own ? varying(EVERY_INPUT) : not_linear(form_of_address(u, node));
    }
    if (takes_address(node))
        return form_of_address(u, OPERAND(node));
    if (node->kind == N_BINARY)
        return form_of_binary(u, node);
    if (node->kind == N_CAST && cast_keeps_stride(node->type, OPERAND(node)->type))
        return form_of(u, OPERAND(node));
    if (node->helper == HELP_COUNT_LANES)
        return linear(ARGUMENT(node, 1)->integer, 0);
    return form_of_operands(u, node);
}

/* Control */

/* A statement that we are in. */
typedef struct Frame {
    const Node *node;
    Variables needed; /* by the lanes that wait for it to end; NULL if none waits */
    const struct Frame *outer;
} Frame;

typedef struct Finder {
    Uniformity *u;
    bool has_changed;
} Finder;

static void add_to(Finder *f, Map *set, const Node *node)
{
    f->has_changed |= map_add(set, node);
}

static bool is_needed(const Frame *frame, int variable)
{
    for (; frame; frame = frame->outer)
        if (frame->needed && has_number(frame->needed, variable))
            return true;
    return false;
}

static bool is_carried(const Finder *f, const Frame *frame, int variable)
{
    for (; frame; frame = frame->outer)
        if (frame->node->kind == N_LOOP &&
            has_number(live_before(&f->u->liveness, BODY(frame->node)), variable))
            return true;
    return false;
}

static void widen(Finder *f, const Symbol *variable, Form more)
{
    Form *form = map_at(&f->u->forms, variable);

    if (!form) {
        map_set(&f->u->forms, variable, form = NEW(Form));
        *form = more;
        f->has_changed = true;
    }
    if (form->spread != more.spread || form->stride != more.stride)
        more = varying(more.inputs);
    more.inputs |= form->inputs;
    f->has_changed |= form->spread != more.spread || form->inputs != more.inputs;
    *form = more;
}

static void visit_assignment(Finder *f, const Node *node, const Frame *frame)
{
    if (!is_variable(TARGET(node)))
        return;
    const Symbol *variable = TARGET(node)->symbol;
    int number = number_of(&f->u->liveness, variable);
    Form form = form_of(f->u, VALUE(node));

    if (is_needed(frame, number)) {
        add_to(f, &f->u->blended, node);
        form = varying(form.inputs);
    }
    if (form.spread != UNIFORM && is_carried(f, frame, number))
        form.inputs = EVERY_INPUT;
    widen(f, variable, form);
}

/* Lanes can simply jump unless others wait in between, whose turn would then be passed over. */
static void visit_goto(Finder *f, const Node *node, const Frame *frame)
{
    const Frame *target = frame;
    bool passes_others = false;

    for (; target->node->text != node->text; target = target->outer)
        passes_others |= target->needed != NULL;
    if (!passes_others)
        return;
    add_to(f, &f->u->parking, node);
    add_to(f, &f->u->divergent, target->node);
    for (; frame != target; frame = frame->outer)
        add_to(f, &f->u->losing, frame->node);
}

static void visit(Finder *f, const Node *node, const Frame *frame);

static void visit_if(Finder *f, const Node *node, const Frame *frame)
{
    const Liveness *liveness = &f->u->liveness;
    Frame yes = {node, NULL, frame}, no = yes;

    if (!is_uniform(f->u, CONDITION(node))) {
        add_to(f, &f->u->divergent, node);
        yes.needed = live_before(liveness, ELSE(node));
        no.needed = live_after(liveness, node);
    }
    visit(f, THEN(node), &yes);
    visit(f, ELSE(node), &no);
}

static void visit(Finder *f, const Node *node, const Frame *frame)
{
    Frame inner = {node, NULL, frame};

    switch (node->kind) {
    case N_BLOCK:
        EACH(statement, node->kids)
            visit(f, statement, frame);
        break;
    case N_ASSIGN:
        visit_assignment(f, node, frame);
        break;
    case N_IF:
        visit_if(f, node, frame);
        break;
    case N_REGION:
        if (map_at(&f->u->divergent, node))
            inner.needed = live_after(&f->u->liveness, node);
        visit(f, BODY(node), &inner);
        break;
    case N_LOOP:
        visit(f, BODY(node), &inner);
        break;
    case N_GOTO:
        visit_goto(f, node, frame);
        break;
    default:
        break;
    }
}

Uniformity find_uniformity(const Symbol *function, const Aliases *aliases, const Passing passings[],
                           bool wraps, bool math_varies)
{
    Uniformity u = {.aliases = aliases,
                    .wraps = wraps,
                    .math_varies = math_varies,
                    .liveness = find_liveness(function->body, locals_of(function))};
    Finder f = {&u, true};

    EACH(param, function->params) {
        const Family *family = family_of_passed(aliases, refer_to(param));
        if (family && passings[param_at].is_plain)
            map_add(&u.plain_families, family);
        widen(&f, param, passings[param_at].form);
    }
    if (passings[function->params.count].is_plain)
        map_add(&u.plain_families, family_of_result(aliases));
    while (f.has_changed) {
        f.has_changed = false;
        visit(&f, function->body, NULL);
    }
    return u;
}
