/* Variables that are not locals, for UF_PRIVATE, UF_INIT and malloc. prelude.h makes each mean the
 * same to a plain C compiler. */
#include "random/generate.h"

static const char *new_private(Generator *g, const Type *type)
{
    const char *name = global_name(g, "own");

    putf(&g->definitions, "static %s %s;\nUF_PRIVATE(%s)\n", type->name, name, name);
    putf(&g->out, "START_AFRESH(%s);\n", name);
    return name;
}

/* Its value is worked out where no variable is in scope. */
static void declare_frozen(Generator *g, const Type *type)
{
    const char *name = global_name(g, "frozen");
    Scope outer = g->scope;

    g->scope = (Scope){.hash = "7u", .calls = 1000};
    const char *value = initialiser(g, type, 0);
    g->scope = outer;
    putf(&g->definitions,
         "static %s %s;\nRUNS_FIRST static void %s_init(void)\n{\n%s value = %s;\n"
         "memcpy(&%s, &value, sizeof value);\n}\n",
         type->name, name, name, type->name, value, name);
    add_variable(g, (Place){.text = name, .type = type, .is_fixed = true});
}

static void declare_on_heap(Generator *g, const Type *type)
{
    const char *name = local_name(g, "block");

    putf(&g->out, "%s *%s = ZEROED(sizeof *%s);\n", type->name, name, name);
    add_variable(g, (Place){.text = format("(*%s)", name), .type = type, .is_indirect = true});
}

void declare_habits(Generator *g)
{
    const Type *type = any_type(g);

    g->trace = new_private(g, &NUMBERS[U32]);
    add_variable(g, (Place){.text = new_private(g, type), .type = type});
    if (chance(g, 60))
        declare_frozen(g, any_type(g));
    if (chance(g, 50))
        declare_on_heap(g, any_type(g));
}
