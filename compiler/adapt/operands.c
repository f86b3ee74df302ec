/* Puts a function whose operands are all numbers in front of one that has others. With
 * `fields = (r), string = (unit)`,
 *
 *     int f(double x, const char *unit, result *r);
 *
 * gets
 *
 *     int f(double x, uint64_t unit, double *r_val, double *r_err)
 *     {
 *         result r = {0};
 *         int value = f(x, (const char *)unit, &r);
 *         *r_val = r.val, *r_err = r.err;
 *         return value;
 *     }
 */
#include "adapt/adapt.h"

typedef struct Wrapper {
    Loop *loop;
    Diag *diag;
    Nodes before, after; /* the call */
} Wrapper;

/* `type` is as it would be declared, so that an array has its bounds. */
static Symbol *add_parameter(Wrapper *w, const char *name, const Type *type, bool is_generic,
                             Loc loc)
{
    Symbol *declared = make_local(name, type, loc);

    EACH(other, w->loop->declared)
        if (equal(other->name, name))
            diag_error(w->diag, loc,
                       "'fields' gives two operands the name '%s'; rename a parameter", name);
    declared->type = type;
    PUSH(w->loop->declared, declared);
    PUSH(w->loop->is_generic, is_generic);
    return new_parameter(w->loop->function, name, decayed(type));
}

static void add_member(Wrapper *w, Node *member, const char *name, int role, Loc loc)
{
    const Type *type = qualified(member->type, role == UF_READS, false);
    bool is_array = type->kind == TY_ARRAY, by_value = role == UF_READS && !is_array;
    Node *operand = refer_to(
        add_parameter(w, name, is_array || by_value ? type : pointer_to(type), false, loc));

    if (!is_array && !by_value)
        operand = make_pointee(operand);
    if (role & UF_READS)
        PUSH(w->before, make_copying(copy_tree(member), copy_tree(operand), type));
    if (role & UF_WRITES)
        PUSH(w->after, make_copying(operand, member, type));
    if (role == (UF_READS | UF_WRITES))
        PUSH(w->loop->directions, {name, role, loc});
}

static const char *obstacle_to_operand(const Type *type)
{
    const Type *element = innermost(type);

    if (is_pointer(element))
        return "holds a pointer";
    if (element->kind == TY_RECORD)
        return element->record->is_union ? "is a union" : "is an array of structs";
    if (type->kind == TY_ARRAY && type->length <= 0)
        return "is an array with no length";
    return dtype_of(element) ? NULL : "has a type that is not a dtype";
}

/* `path` is how C spells the struct, and `prefix` starts the names of its operands. */
static void add_members(Wrapper *w, Node *whole, const char *path, const char *prefix, int role,
                        Loc loc)
{
    const Record *record = whole->type->record;

    for (int i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        Node *member = make_member(copy_tree(whole), field);
        const char *own_path = *field->name ? format("%s.%s", path, field->name) : path;
        const char *name = *field->name ? format("%s_%s", prefix, field->name) : prefix;
        const char *obstacle = obstacle_to_operand(field->type);

        if (field->type->kind == TY_RECORD && !field->type->record->is_union)
            add_members(w, member, own_path, name, role, loc);
        else if (obstacle)
            diag_error(w->diag, loc, "%s'%s' %s, so it cannot be an operand",
                       *field->name ? "" : "an unnamed member of ", own_path, obstacle);
        else if (*field->name)
            add_member(w, member, name, role, loc);
    }
}

/* These give the argument for parameter `i` of the loop as it was written. */

static Node *pass_fields(Wrapper *w, int i, const Mention *field)
{
    Loop *written = w->loop->written;
    const Type *type = written->function->type->params.items[i];
    const Type *declared = i < written->declared.count ? written->declared.items[i]->type : type;
    const Type *record = is_pointer(type) ? type->base : type;
    const Direction *direction = direction_of(written, field->name);
    bool is_writable = is_pointer(type) && !record->is_const;
    int role = direction ? direction->role : is_writable ? UF_WRITES : UF_READS;
    Symbol *local = make_local(field->name, unqualified(record), param_loc(written, i));

    if (!is_struct(record) || (declared->kind == TY_ARRAY && declared->length != 1))
        diag_error(w->diag, field->loc, "'%s' is not one struct whose members are known",
                   field->name);
    else if (role & UF_WRITES && !is_writable)
        diag_error(w->diag, direction->loc, "'%s' cannot be written, because it is %s", field->name,
                   is_pointer(type) ? "const" : "not a pointer");
    else {
        PUSH(w->before, make_declaration(local, make_zero_initialiser(local->type, local->loc)));
        add_members(w, refer_to(local), field->name, field->name, role, local->loc);
    }
    if (!is_pointer(type))
        return refer_to(local);
    PUSH(written->operands,
         {.name = field->name, .role = role, .param = i, .is_named = direction != NULL});
    return convert(make_address(refer_to(local)), type);
}

static Node *pass_string(Wrapper *w, int i, const Mention *string)
{
    Loop *written = w->loop->written;
    const Type *type = written->function->type->params.items[i];
    Symbol *address = add_parameter(w, string->name, &size_type, false, param_loc(written, i));

    if (!is_pointer(type) || type->base->kind != TY_INT || type->base->size != 1)
        diag_error(w->diag, string->loc, "'%s' is not a pointer to char", string->name);
    else
        PUSH(written->operands,
             {.name = string->name, .role = UF_READS, .param = i, .is_string = true});
    return convert(refer_to(address), type);
}

static Node *pass_on(Wrapper *w, int i)
{
    const Loop *written = w->loop->written;
    const Type *type = written->function->type->params.items[i];
    bool is_declared = i < written->declared.count;
    Symbol *param = add_parameter(
        w, param_name(written, i), is_declared ? written->declared.items[i]->type : type,
        is_declared && written->is_generic.items[i + 1], param_loc(written, i));

    param->type = type;
    return refer_to(param);
}

static void check_mentions(const Loop *loop, Mentions mentions, const char *result, Diag *diag)
{
    EACH(mention, mentions)
        if (!has_parameter(loop, mention.name) && !equal(mention.name, result))
            diag_error(diag, mention.loc, "'%s' has no parameter '%s'", loop->function->name,
                       mention.name);
}

/* The members of a result come first among the outputs, where the result would. */
static Symbol *add_result(Wrapper *w, const Mention *field)
{
    const Symbol *inner = w->loop->written->function;
    Symbol *result = make_local("result", unqualified(inner->type->base), inner->loc);

    if (field && is_struct(result->type))
        add_members(w, refer_to(result), field->name, field->name, UF_WRITES, field->loc);
    else if (field)
        diag_error(w->diag, field->loc, "'%s' does not return a struct", inner->name);
    return result;
}

static void wrap(Loop *loop, Diag *diag)
{
    const Annotation *annotation = loop->annotation;
    Wrapper w = {.loop = loop, .diag = diag};
    Symbol *inner = loop->function;
    Loop *written = NEW(Loop);
    Nodes arguments = {0};

    *written = *loop;
    *loop = (Loop){.annotation = written->annotation,
                   .binding = written->binding,
                   .function = function_like(inner, inner->name),
                   .identity = written->identity,
                   .defaults = written->defaults,
                   .doc = written->doc,
                   .written = written,
                   .schedule = written->schedule};
    PUSH(loop->is_generic, written->is_generic.items[0]);
    check_mentions(written, annotation->fields, result_name(written), diag);
    check_mentions(written, annotation->strings, "", diag);
    EACH(direction, written->directions)
        if (!find_mention(annotation->fields, direction.name))
            PUSH(loop->directions, direction);

    const Mention *result_fields = find_mention(annotation->fields, result_name(written));
    Symbol *result = add_result(&w, result_fields);
    for (int i = 0; i < inner->type->params.count; i++) {
        const Mention *field = find_mention(annotation->fields, param_name(written, i));
        const Mention *string = find_mention(annotation->strings, param_name(written, i));
        PUSH(arguments, field    ? pass_fields(&w, i, field)
                        : string ? pass_string(&w, i, string)
                                 : pass_on(&w, i));
    }

    bool has_value = result->type->kind != TY_VOID && !is_pointer(result->type);
    Node *call = make_call(inner, arguments, inner->loc),
         *body = make_leaf(N_BLOCK, NULL, inner->loc);
    body->kids = w.before;
    PUSH(body->kids, has_value ? make_declaration(result, call) : call);
    EACH(statement, w.after)
        PUSH(body->kids, statement);
    if (has_value && !result_fields)
        PUSH(body->kids, make_node(N_RETURN, NULL, inner->loc, refer_to(result)));
    loop->function->body = body;
    loop->function->binding = inner->binding;
    retype(loop->function, has_value && !result_fields ? result->type : &void_type);
}

/* A function that writes through a pointer often returns that too. */
static bool returns_spare_pointer(const Loop *loop)
{
    const Type *type = loop->function->type;
    bool may_write = false;

    EACH(param, type->params)
        may_write |= is_pointer(param) && !innermost(param->base)->is_const;
    return may_write && is_pointer(type->base);
}

void simplify_operands(Program *program, Diag *diag)
{
    EACH(loop, program->loops) {
        const Annotation *annotation = loop->annotation;
        const Type *type = loop->function->type;
        int errors = diag->errors;

        if (annotation->is_faulty || type->is_variadic || type->lacks_prototype ||
            (annotation->fields.count + annotation->strings.count == 0 &&
             !returns_spare_pointer(loop)))
            continue;
        wrap(loop, diag);
        blame(loop, diag, errors);
        if (!annotation->is_faulty)
            PUSH(program->symbols, loop->function);
    }
}
