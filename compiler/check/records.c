/* Which structs can be dtypes, and what they are then called. */
#include "check/check.h"

enum { MOST_RECORD_BYTES = 1 << 30 };

static const char *own_obstacle(Field field)
{
    const Type *element = innermost(field.type);

    if (is_pointer(element))
        return "holds a pointer";
    if (field.bits >= 0)
        return "is a bit-field";
    if (element->kind == TY_RECORD && element->record->is_union)
        return "is a union";
    if (field.type->size == 0)
        return field.type->kind == TY_ARRAY ? "is an array with no length" : "is empty";
    return element->kind == TY_RECORD || dtype_of(element) ? NULL
                                                           : "has a type that is not a dtype";
}

/* `path` is how C spells the struct. Sets *culprit to the member at fault. */
static const char *obstacle_in(const Record *record, const char *path, Field *culprit)
{
    EACH(field, record->fields) {
        const char *own_path = *field.name ? format("%s.%s", path, field.name) : path;
        const char *obstacle = is_padding(field) ? NULL : own_obstacle(field);
        const Record *inner = innermost(field.type)->record;

        *culprit = field;
        if (obstacle)
            return format("%s'%s' %s", *field.name ? "" : "an unnamed member of ", own_path,
                          obstacle);
        if (inner && (obstacle = obstacle_in(inner, own_path, culprit)))
            return obstacle;
    }
    return NULL;
}

void check_record(const Type *type, const char *operand, Loc loc, Diag *diag)
{
    Field culprit = {.bits = -1};
    const char *obstacle = obstacle_in(type->record, operand, &culprit);

    if (obstacle)
        diag_error(diag, loc, "%s, so the struct cannot be a dtype%s", obstacle,
                   culprit.bits < 0 ? ""
                                    : format("; to make an operand of each member, add "
                                             "'fields = (%s)'",
                                             operand));
    else if (count_numbers(type) == 0)
        diag_error(diag, loc, "'%s' has no members, so the struct cannot be a dtype", operand);
    else if (type->size > MOST_RECORD_BYTES)
        diag_error(diag, loc, "'%s' is a struct of over %d MB, which is too large for a dtype",
                   operand, MOST_RECORD_BYTES >> 20);
}

/* Names */

static bool is_taken(const Program *program, const char *name)
{
    EACH(type, program->records)
        if (has_string(type->record->dtype_names, name))
            return true;
    return false;
}

/* Another struct may have the name: one that uses uf_t, or is in another file. */
static void add_name(Program *program, Record *record, const char *name, uf_dtype binding)
{
    const char *stem = binding ? format("%s_%s", name, dtype_name(binding)) : name;

    for (int number = 1; is_taken(program, name); number++)
        name = number == 1 ? stem : format("%s_%d", stem, number);
    PUSH(record->dtype_names, name);
}

/* Lists the structs that are in it first. One with no name is called after what it is. */
static void name_record(Program *program, const Type *type, const char *role, uf_dtype binding)
{
    Record *record = type->record;

    if (record->dtype_names.count > 0)
        return;
    EACH(field, record->fields)
        if (innermost(field.type)->record)
            name_record(program, innermost(field.type),
                        format("%s_%s", *record->tag ? record->tag : role, field.name), binding);
    EACH(name, record->typedefs)
        add_name(program, record, name, binding);
    if (*record->tag && !has_string(record->typedefs, record->tag))
        add_name(program, record, record->tag, binding);
    if (record->dtype_names.count == 0)
        add_name(program, record, role, binding);
    PUSH(program->records, type);
}

void name_records(Program *program, const Loop *loop)
{
    EACH(operand, loop->operands)
        if (operand.record)
            name_record(program, operand.record, operand.name, loop->binding);
}
