#include "emit/printer.h"

static const char *qualifiers(const Type *type)
{
    return type->is_const && type->is_volatile ? "const volatile "
           : type->is_const                    ? "const "
           : type->is_volatile                 ? "volatile "
                                               : "";
}

/* What a va_list is made of belongs to the C compiler. */
static bool is_built_in(const Record *record)
{
    return is_one_of(record->tag, "__va_list_tag __va_list");
}

static const char *name_record(Printer *p, const Record *record)
{
    if (is_built_in(record))
        return "uf_va_record";

    const char *name = record_name(p->names, record);

    if (!map_get(&p->has_record, name)) {
        map_put(&p->has_record, name, p);
        PUSH(p->records, record);
    }
    return name;
}

static const char *parameter_list(Printer *p, const Type *function)
{
    Strings params = {0};

    EACH(param, function->params)
        PUSH(params, declarator(p, param, ""));
    if (function->is_variadic)
        PUSH(params, "...");
    return params.count == 0 && !function->lacks_prototype ? "void" : join(params, ", ");
}

const char *declarator(Printer *p, const Type *type, const char *name)
{
    switch (type->kind) {
    case TY_POINTER: {
        bool binds_tighter = type->base->kind == TY_ARRAY || type->base->kind == TY_FUNCTION;
        return declarator(p, type->base,
                          format(binds_tighter ? "(*%s%s)" : "*%s%s", qualifiers(type), name));
    }
    case TY_ARRAY:
        return declarator(p, type->base,
                          type->length < 0 ? format("%s[]", name)
                                           : format("%s[%lld]", name, (long long)type->length));
    case TY_FUNCTION:
        return declarator(p, type->base, format("%s(%s)", name, parameter_list(p, type)));
    default:
        return format("%s%s%s%s", qualifiers(type),
                      type->kind == TY_RECORD ? name_record(p, type->record) : scalar_name(type),
                      *name ? " " : "", name);
    }
}

const char *field_name(const Record *record, const Field *field)
{
    if (*field->name || field->bits >= 0)
        return *field->name ? safe_name(field->name) : "";
    return format("uf_anonymous%d", (int)(field - record->fields.items));
}

static void define_record(Printer *p, const Record *record, Map *defined, Text *out)
{
    const char *name = name_record(p, record);

    if (!record->is_complete || is_built_in(record) || map_get(defined, name))
        return;
    map_put(defined, name, p);
    EACH(field, record->fields) {
        /* C needs the element of an array to be complete, even behind a pointer. */
        const Type *held = field.type;
        while (held->kind == TY_ARRAY || (held->kind == TY_POINTER && held->base->kind == TY_ARRAY))
            held = held->base;
        if (held->kind == TY_RECORD)
            define_record(p, held->record, defined, out);
    }
    /* C++ would give an empty record a byte. */
    putf(out, "%s {\n%s", name, record->fields.count > 0 ? "" : "    char uf_nothing[0];\n");
    EACH(field, record->fields) {
        putf(out, "    %s",
             declarator(p, field.type, field_name(record, &record->fields.items[field_at])));
        if (field.bits >= 0)
            putf(out, " : %d", field.bits);
        if (field.align)
            putf(out, " __attribute__((packed, aligned(%d)))", field.align);
        put(out, ";\n");
    }
    putf(out, "}%s%s;\n\n", record->is_packed ? " __attribute__((packed))" : "",
         record->align ? format(" UF_ALIGNED(%d)", record->align) : "");
}

const char *record_definitions(Printer *p)
{
    Text definitions = {0}, declarations = {0};
    Map defined = {0};

    EACH(record, p->records)
        define_record(p, record, &defined, &definitions);
    EACH(record, p->records)
        putf(&declarations, "%s;\n", record_name(p->names, record));
    return p->records.count > 0
               ? format("%s\n%s", string_of(&declarations), string_of(&definitions))
               : "";
}
