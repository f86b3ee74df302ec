/* Finds objects, and parts of them, among the variables in scope. */
#include "random/generate.h"

void add_variable(Generator *g, Place place)
{
    place.age = g->scope.variables.count;
    PUSH(g->scope.variables, place);
}

const char *address_of(Place place)
{
    return place.type->kind == ARRAY ? place.text : format("&%s", place.text);
}

const char *pointed_to(const char *pointer, const Type *type)
{
    return format(type->kind == ARRAY ? "(%s)" : "(*%s)", pointer);
}

/* A pointer to a member of a union would break C's rules for aliasing. */
static Place member_of(Place whole, Member member)
{
    whole.text = format("%s.%s", whole.text, member.name);
    whole.is_unlisted |= member.bits > 0 || whole.type->kind == UNION;
    whole.type = member.type;
    return whole;
}

static Place element_of(Place array, const char *index)
{
    array.text = format("%s[%s]", array.text, index);
    array.type = array.type->element;
    if (array.type->exponent) {
        array.text = format("(%s %s)", array.text, array.type->exponent);
        array.is_fixed = true;
    }
    return array;
}

static bool fits(Place place, Wanted wanted)
{
    Kind kind = place.type->kind;

    if ((wanted.to_write && place.is_fixed) || (wanted.has_address && place.is_unlisted))
        return false;
    return wanted.type ? place.type == wanted.type : kind >= wanted.least && kind <= wanted.most;
}

/* Whether it fits, or a part of it does. */
static bool holds(Place place, Wanted wanted)
{
    EACH(member, place.type->members)
        if (holds(member_of(place, member), wanted))
            return true;
    return fits(place, wanted) ||
           (place.type->kind == ARRAY && holds(element_of(place, "0"), wanted));
}

/* A subscript that reads the very object that it selects from is the hardest to get right. */
static const char *any_subscript(Generator *g, Place whole, int length)
{
    Place own;
    const char *number = NULL;

    g->features &= ~SUBSCRIPTS;
    if (chance(g, 40) && find_part(g, whole, (Wanted){.most = U64}, &own))
        number = own.text;
    else
        number = integer(g, 0).text;
    g->features |= SUBSCRIPTS;
    if (chance(g, 30))
        return format("%s != 0", number);
    return format("(uint32_t)%s %% %d", number, length);
}

static Place any_element(Generator *g, Place array, Place whole, bool stays_put)
{
    if (stays_put || !has(g, SUBSCRIPTS) || chance(g, 40))
        return element_of(array, format("%d", below(g, array.type->length)));
    array.may_move = true;
    return element_of(array, any_subscript(g, whole, array.type->length));
}

bool find_part(Generator *g, Place whole, Wanted wanted, Place *found)
{
    Place place = whole;

    if (!holds(whole, wanted))
        return false;
    while (!fits(place, wanted)) {
        Places members = {0};
        EACH(member, place.type->members)
            if (holds(member_of(place, member), wanted))
                PUSH(members, member_of(place, member));
        if (members.count > 0)
            place = members.items[below(g, members.count)];
        else
            place = any_element(g, place, whole, wanted.stays_put);
    }
    *found = place;
    return true;
}

/* The newest variables are the likeliest, so that a pointer is used together with its object. */
bool find_place(Generator *g, Wanted wanted, Place *found)
{
    Places candidates = {0};

    EACH(variable, g->scope.variables) {
        bool is_too_young = wanted.outlives && variable.age >= wanted.outlives;
        if (!variable.is_hidden && !is_too_young && !(wanted.stays_put && variable.may_move) &&
            holds(variable, wanted))
            PUSH(candidates, variable);
    }
    if (candidates.count == 0)
        return false;
    int among = candidates.count > 2 && chance(g, 50) ? 2 : candidates.count;
    return find_part(g, candidates.items[candidates.count - 1 - below(g, among)], wanted, found);
}

void list_numbers(Place whole, Places *numbers)
{
    const Type *type = whole.type;

    if (type->kind < ARRAY)
        PUSH(*numbers, whole);
    for (int i = 0; i < type->length; i++)
        list_numbers(element_of(whole, format("%d", i)), numbers);
    EACH(member, type->members)
        if (type->kind == STRUCT || member_at == 0)
            list_numbers(member_of(whole, member), numbers);
}
