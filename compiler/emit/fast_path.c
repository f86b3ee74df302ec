/* Describes a loop's fast path to the templates, as a copy of the loop with another function to
 * call. */
#include "emit/emitter.h"

static const Value *operand_of(const Value *loop, int k)
{
    return ((const Value *)map_get(&loop->fields, "operands"))->items.items[k];
}

/* Of the element function that calls the fast path. `more` follows the arguments of that call. */
static void describe_quick_element(Emitter *e, const Loop *loop, Value *value, const char *more)
{
    set_text(value, "title", format("The fast path of %s", text_of(value, "title")));
    set_text(value, "symbol",
             unique_name(&e->names->taken, format("%s_quick", text_of(value, "symbol"))));
    set_text(value, "call",
             format("%s%s(%s%s)", text_of(value, "assignment"),
                    global_name(e->names, loop->schedule.host.fast_path),
                    text_of(value, "arguments"), more));
}

static void describe_divisors(Emitter *e, const Loop *loop, Value *value)
{
    Value *divisors = set_list(value, "divisors");
    Strings tests = {0};

    EACH(divisor, loop->schedule.host.divisors) {
        Value *item = add_item(divisors);
        const Value *operand = operand_of(value, divisor.operand);
        const char *test = format("step_%s == 0", text_of(operand, "name"));
        map_put(&item->fields, "arg", (void *)operand);
        set_text(item, "type", scalar_name(divisor.type));
        set_text(item, "is_signed", divisor.type->is_unsigned ? "false" : "true");
        set_number(item, "bits", divisor.bits);
        if (!has_string(tests, test))
            PUSH(tests, test);
    }
    set_text(value, "divisors_are_scalars", join(tests, " && "));
    set_flag(value, "by_vectors", !loop->schedule.host.fast_path);
    if (loop->schedule.host.fast_path) {
        describe_quick_element(e, loop, value, ", by");
        set_text(value, "element_parameters",
                 format("%s, const uf_divisor *by", text_of(value, "element_parameters")));
        set_text(value, "in_block", format("%s, by", text_of(value, "in_block")));
    } else {
        describe_vectors(e, loop, &loop->schedule.host.by_divisors, value);
    }
}

static void describe_plain_products(Emitter *e, const Loop *loop, Value *value)
{
    Strings starts = {0}, tests = {0};

    EACH(operand, loop->operands) {
        const char *name = text_of(operand_of(value, operand_at), "name");
        PUSH(starts, format("(char *)at_%s", name));
        if (operand.role & UF_WRITES)
            PUSH(tests, format("uf_any_nan(v_%s)", name));
    }
    describe_quick_element(e, loop, value, "");
    set_text(value, "block_starts", join(starts, ", "));
    set_text(value, "found_nan", join(tests, " || "));
}

void describe_fast_path(Emitter *e, const Loop *loop, Value *value)
{
    Value *with_divisors = set_list(value, "with_divisors"),
          *with_plain_products = set_list(value, "with_plain_products");
    const HostSchedule *host = &loop->schedule.host;
    bool has_plain_products = host->fast_path && host->divisors.count == 0;

    set_flag(value, "has_plain_products", has_plain_products);
    if (has_plain_products)
        describe_plain_products(e, loop, add_copy(with_plain_products, value));
    if (host->divisors.count > 0)
        describe_divisors(e, loop, add_copy(with_divisors, value));
}
