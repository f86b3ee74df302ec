/* Describes a loop that takes structs as dtypes: see <ufunc/abi_records.h>. */
#include "emit/emitter.h"

static void describe_parts(const Loop *loop, Value *value)
{
    Value *parts = set_list(value, "struct_parts");

    EACH(operand, loop->operands) {
        Value *part = add_item(parts);
        set_number(part, "operand", operand.whole);
        set_text(part, "dtype", dtype_constant(operand.dtype));
        set_number(part, "offset", operand.offset);
        set_number(part, "words", operand.words);
    }
    set_number(value, "part_count", parts->items.count);
}

/* Its dimensions are the first of those that the parts have. */
static Value *describe_called_signature(const Loop *called, const Value *value)
{
    Value *signature = NEW(Value), *dimensions = set_list(signature, "dimensions");
    const Value *all = map_get(&value->fields, "dimensions");

    set_flag(signature, "has_cores", called->signature != NULL);
    if (!called->signature)
        return signature;
    for (int i = 0; i < called->signature->dimensions.count; i++)
        PUSH(dimensions->items, all->items.items[i]);
    describe_shapes(called, signature);
    return signature;
}

void describe_records(const Loop *loop, Value *value)
{
    const Loop *called = loop->called;
    Value *as_called = set_list(value, "called"); /* a list of one, so that @for can name it */
    Strings dtypes = {0}, records = {0};

    set_flag(value, "has_parts", called != NULL);
    PUSH(as_called->items, called ? describe_called_signature(called, value) : value);
    if (!called)
        return;
    EACH(operand, called->operands) {
        const char *name = type_name_of(operand);
        PUSH(dtypes, dtype_constant(operand.dtype));
        PUSH(records, operand.record
                          ? format("{%s, %d}", quote(name, strlen(name)), (int)operand.record->size)
                          : "{0}");
    }
    set_text(value, "dtypes", join(dtypes, ", "));
    set_text(value, "records", join(records, ", "));
    set_number(value, "is_elementwise", !called->signature);
    describe_parts(loop, value);
}
