/* Describes the structs that are dtypes, for a module's table of contents and for help(). */
#include "emit/python.h"

typedef LIST(Field) Fields;

/* The members of an anonymous struct count as those of the one that it is in. */
static void list_members(const Record *record, int64_t offset, Fields *members)
{
    EACH(field, record->fields) {
        Field member = field;
        member.offset += offset;
        if (*field.name)
            PUSH(*members, member);
        else if (!is_padding(field))
            list_members(field.type->record, member.offset, members);
    }
}

static Fields members_of(const Record *record)
{
    Fields members = {0};

    list_members(record, 0, &members);
    return members;
}

static Strings lengths_of(const Type *type)
{
    Strings lengths = {0};

    for (; type->kind == TY_ARRAY; type = type->base)
        PUSH(lengths, format("%d", (int)type->length));
    return lengths;
}

static const char *element_name(Field member)
{
    const Type *element = innermost(member.type);

    return element->record ? element->record->dtype_names.items[0] : dtype_name(dtype_of(element));
}

/* Whether NumPy would let it be called aligned. */
static bool is_natural(const Type *type)
{
    Fields members = type->record ? members_of(type->record) : (Fields){0};

    EACH(member, members)
        if (member.offset % widest_number(member.type) != 0 || !is_natural(innermost(member.type)))
            return false;
    return type->size % widest_number(type) == 0;
}

static void describe_member(Field member, Value *value)
{
    Strings lengths = lengths_of(member.type);
    const Type *element = innermost(member.type);

    set_text(value, "name", quoted(member.name));
    set_number(value, "offset", member.offset);
    set_number(value, "dtype", element->record ? UF_RECORD : dtype_of(element));
    set_text(value, "element", quoted(element_name(member)));
    set_number(value, "ndim", lengths.count);
    set_text(value, "shape",
             lengths.count > 0 ? format("(const int64_t[]){%s}", join(lengths, ", ")) : "NULL");
}

void describe_python_records(const Program *program, Value *values)
{
    Value *records = set_list(values, "records");
    Strings all_names = {0};

    EACH(type, program->records) {
        Value *record = add_item(records), *list = set_list(record, "members");
        Fields members = members_of(type->record);
        Strings names = {0};

        EACH(name, type->record->dtype_names)
            PUSH(names, quoted(name));
        EACH(member, members)
            describe_member(member, add_item(list));
        set_text(record, "names", join(names, ", "));
        set_number(record, "size", type->size);
        set_number(record, "is_aligned", is_natural(type));
        PUSH(all_names, join(names, ", "));
    }
    set_text(values, "record_names",
             all_names.count > 0 ? format("_t.Literal[%s]", join(all_names, ", ")) : "_b.str");
}

static void put_record(Text *text, const Record *record, Map *seen)
{
    Fields members = members_of(record);
    Strings described = {0};

    if (!map_add(seen, record))
        return;
    EACH(member, members) {
        Strings lengths = lengths_of(member.type);
        PUSH(described, format("%s: %s%s", member.name, element_name(member),
                               lengths.count > 0 ? format("[%s]", join(lengths, ", ")) : ""));
    }
    putf(text, "    %s = {%s}\n", record->dtype_names.items[0], join(described, ", "));
    EACH(member, members)
        if (innermost(member.type)->record)
            put_record(text, innermost(member.type)->record, seen);
}

const char *records_for_help(const Ufunc *ufunc)
{
    Text text = {0};
    Map seen = {0};

    EACH(loop, ufunc->loops)
        EACH(operand, loop->operands)
            if (operand.record)
                put_record(&text, operand.record->record, &seen);
    return text.length > 0 ? format("\nRecords, in uf.dtypes:\n%s", string_of(&text)) : "";
}
