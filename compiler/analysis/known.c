#include "analysis/known.h"

enum { MOST_CELLS = 32 }; /* beyond these, only pointers to the element are kept, up to as many */

Known known_number(int64_t value)
{
    return value >= -ENDLESS && value <= ENDLESS ? (Known){NUMBER, .value = value} : (Known){0};
}

Known known_step(Known address, Known steps, int64_t size)
{
    if (!is_address(address))
        return (Known){0};
    bool is_known = steps.kind == NUMBER && known_number(size).kind == NUMBER;
    Known offset = is_known ? known_number(address.value + steps.value * size) : (Known){0};

    address.kind = offset.kind == NUMBER ? address.kind : WITHIN;
    address.value = address.kind == ADDRESS ? offset.value : 0;
    return traced_if(steps.is_traced, address);
}

static Known compute(Op op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return known_number(op == OP_ADD ? a + b : a - b);
    case OP_MULTIPLY:
        return known_number(a * b);
    case OP_DIVIDE:
        return a >= 0 && b > 0 ? known_number(a / b) : (Known){0};
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return known_number((a == b) == (op == OP_EQUAL));
    case OP_LESS:
    case OP_AT_LEAST:
        return known_number((a < b) == (op == OP_LESS));
    case OP_GREATER:
    case OP_AT_MOST:
        return known_number((a > b) == (op == OP_GREATER));
    default:
        return (Known){0};
    }
}

/* `a op b`, where `b` is a number and `a` is not. */
static Known with_number(Op op, Known a, int64_t b)
{
    bool tests_truth = op & OPS_EQUALITY && b == 0;

    if (tests_truth && (is_address(a) || a.kind == FUNCTION))
        return known_number(op == OP_NOT_EQUAL);
    if ((a.kind == TRUTH && tests_truth) || (a.kind == INPUT && op & (OPS_EQUALITY | OPS_ORDER)))
        return (Known){TRUTH, .value = a.value};
    return a.kind == INPUT && (op & OPS_SUM || (op == OP_MULTIPLY && b != 0)) ? a : (Known){0};
}

Known known_result(Op op, Known a, Known b)
{
    bool are_in_one = a.kind == ADDRESS && b.kind == ADDRESS && a.object == b.object;

    if ((a.kind == NUMBER && b.kind == NUMBER) || (are_in_one && op & (OPS_EQUALITY | OPS_ORDER)))
        return traced_if(a.is_traced || b.is_traced, compute(op, a.value, b.value));
    if (a.kind != NUMBER && b.kind != NUMBER)
        return (Known){0};
    return traced_if(true,
                     b.kind == NUMBER ? with_number(op, a, b.value) : with_number(op, b, a.value));
}

static bool is_value_of(const Type *type, int64_t value)
{
    int64_t most = type->size >= 4 ? ENDLESS : ((int64_t)1 << (8 * type->size - 1)) - 1;

    if (type->kind != TY_INT)
        return is_pointer(type) && value == 0;
    return value <= most && value >= (type->is_unsigned ? 0 : -most);
}

Known known_cast(Known known, const Type *type)
{
    if (type->kind == TY_BOOL)
        return known_result(OP_NOT_EQUAL, known, known_number(0));
    bool is_kept = known.kind == NUMBER                         ? is_value_of(type, known.value)
                   : known.kind == INPUT || known.kind == TRUTH ? is_real(type)
                   : known.kind == CONTENTS                     ? is_aggregate(type)
                                                                : is_pointer(type);
    return is_kept ? known : (Known){0};
}

/* Where ways meet */

Known known_of_both(Known a, Known b)
{
    if (a.kind == b.kind && a.value == b.value && a.object == b.object &&
        a.cells.items == b.cells.items)
        return traced_if(true, a);
    return is_address(a) && is_address(b) && a.object == b.object
               ? (Known){WITHIN, true, .object = a.object}
               : (Known){0};
}

Knowledge knowledge_of_both(Knowledge a, Knowledge b)
{
    Knowledge both = {true, a.is_doubtful || b.is_doubtful, a.compared | b.compared,
                      a.tested | b.tested, a.cells};

    if (!a.is_reached || !b.is_reached)
        return a.is_reached ? a : b;
    if (a.cells.items == b.cells.items)
        return both;
    both.cells = (Cells){0};
    EACH(cell, a.cells) {
        Known address = {ADDRESS, .value = cell.offset, .object = cell.object};
        cell.value = known_of_both(cell.value, read_cells(b.cells, address, cell.type));
        if (cell.value.kind != NOTHING)
            PUSH(both.cells, cell);
    }
    return both;
}

/* Memory */

Known read_cells(Cells cells, Known address, const Type *type)
{
    Known contents = {CONTENTS, .is_traced = true};

    EACH(cell, cells) {
        cell.offset -= address.value;
        if (cell.object != address.object || cell.offset < 0 ||
            cell.offset + cell.type->size > type->size)
            continue;
        if (is_pointer(type) ? is_pointer(cell.type) : same_type(type, cell.type))
            return traced_if(true, cell.value);
        cell.object = NULL;
        PUSH(contents.cells, cell);
    }
    return is_aggregate(type) && contents.cells.count > 0 ? contents : (Known){0};
}

static bool has_room(Cells cells, Known value)
{
    bool may_matter = is_in_element(value) || value.kind == CONTENTS;

    return value.kind != NOTHING && cells.count < MOST_CELLS * (1 + may_matter);
}

static void add_cell(Cells *cells, Cell cell)
{
    if (has_room(*cells, cell.value))
        PUSH(*cells, cell);
}

Cells write_cells(Cells cells, Known address, const Type *type, Known value)
{
    Cells after = {0};
    bool is_touched = has_room(cells, value);

    EACH(cell, cells)
        is_touched |= cell.object == address.object;
    if (!is_touched)
        return cells;
    EACH(cell, cells)
        if (cell.object != address.object ||
            (address.kind == ADDRESS && (cell.offset >= address.value + type->size ||
                                         cell.offset + cell.type->size <= address.value)))
            PUSH(after, cell);
    if (address.kind != ADDRESS)
        return after;
    if (value.kind != CONTENTS)
        add_cell(&after, (Cell){address.object, address.value, type, value});
    EACH(cell, value.cells)
        add_cell(&after,
                 (Cell){address.object, address.value + cell.offset, cell.type, cell.value});
    return after;
}
