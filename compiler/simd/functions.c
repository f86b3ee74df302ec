/* The vectoriser. It rewrites a function in normal form to work on UF_WIDTH elements at once, an
 * element to a lane. What is the same for all lanes stays scalar, and branches become masks.
 *
 *     double f(double x, int n)          void f(uf_vfloat64 result[], const uf_vfloat64 x[], int n)
 *     {                                  {
 *         for (k = 0; k < n; k++)            for (k = 0; k < n; k++)
 *             if (x > 1)             =>          for each part p:
 *                 x /= 2;                            y[p] = uf_vselect(y[p] > 1, y[p] / 2, y[p]);
 *         return x;                          for each part p: result[p] = y[p];
 *     }                                  }
 *
 * The code does not say how wide a vector is. It is printed once for each instruction set, and
 * support/vectors.h gives its words their meaning there. A helper has a form for each way in which
 * it is called, which all the ufuncs share. */
#include "normal/normal.h"
#include "simd/vectoriser.h"
#include "tree/tuning.h"

/* The parameters and the locals */

static Symbol *add_parameter(Vectoriser *v, Symbol *param)
{
    PUSH(v->form->function->params, param);
    return param;
}

/* What stands for a local of the normal form. One in memory becomes a pointer to all the copies. */
static Symbol *stand_in(Vectoriser *v, Symbol *local)
{
    Spread spread = form_of(&v->uniformity, refer_to(local)).spread;
    const Type *type = local->type;
    Symbol *own;

    if (local->is_in_memory)
        own = make_local(local->name, pointer_to(type), local->loc);
    else if (spread == VARYING)
        own = make_vectors(local->name, qualified(register_for(type), false, type->is_volatile),
                           local->loc);
    else
        own = make_local(local->name, spread == LINEAR && !is_pointer(type) ? &size_type : type,
                         local->loc);
    map_set(&v->symbols, local, own);
    return own;
}

/* A variable that may be read before it is set starts at zero, since idle lanes do read it. */
static void declare_local(Vectoriser *v, Symbol *local)
{
    Symbol *own = stand_in(v, local);
    Node *declaration = make_declaration(own, NULL);
    Node *zero = make_number(&int_type, 0, local->loc);

    if (local->is_in_memory) {
        own->align = VECTOR_BYTES;
        INITIALISER(declaration) =
            make_node(N_STORAGE, own->type, local->loc, given("UF_WIDTH", local->loc));
    } else {
        INITIALISER(declaration) =
            own->has_parts ? make_leaf(N_INIT, own->type, local->loc) : convert(zero, own->type);
    }
    PUSH(v->declarations, declaration);
}

static const Node *returned_by(const Symbol *normal)
{
    const Node *body = normal->body;
    const Node *last = body->kids.count > 0 ? KID(body, body->kids.count - 1) : NULL;

    return last && last->kind == N_RETURN ? VALUE(last) : NULL;
}

/* A whole object is built where the caller wants it. */
static Symbol *add_result(Vectoriser *v, const Symbol *normal)
{
    const Type *type = normal->type->base;
    const Node *returned = returned_by(normal);

    if (type->kind == TY_VOID)
        return NULL;
    if (fits_a_variable(type)) {
        Symbol *results = make_vectors("results", register_for(type), normal->loc);
        results->is_result = true;
        return add_parameter(v, results);
    }
    add_parameter(v, returned ? stand_in(v, returned->symbol)
                              : make_local("whole", pointer_to(type), normal->loc));
    return NULL;
}

/* Only what is used */

static void note_use(Node *node, void *used)
{
    if (node->kind == N_SYMBOL)
        map_add(used, node->symbol);
}

static void finish(Vectoriser *v, int memo_position)
{
    Symbols *params = &v->form->function->params;
    Map used = {0};
    Nodes statements = {0};

    walk(v->block, note_use, &used);
    EACH(declaration, v->declarations)
        if (map_at(&used, declaration->symbol))
            PUSH(statements, declaration);
    EACH(statement, v->block->kids)
        PUSH(statements, statement);
    v->block->kids = statements;
    v->form->function->body = v->block;
    if (v->memo && v->form->slots == 0) {
        params->count--;
        for (int i = memo_position; i < params->count; i++)
            params->items[i] = params->items[i + 1];
    }
}

static void rewrite(Vectoriser *v, const Symbol *normal, const Calling *calling)
{
    Loc loc = normal->loc;
    Symbol *called = NULL;

    if (calling->is_masked)
        called = add_parameter(v, make_vectors("called", &mask_type, loc));
    if (calling->all_inputs)
        v->memo = add_parameter(v, make_local("memo", pointer_to(&void_type), loc));
    Symbol *results = add_result(v, normal);
    EACH(param, normal->params)
        add_parameter(v, stand_in(v, param));
    Symbols locals = locals_of(normal);
    EACH(local, locals)
        if (!map_at(&v->symbols, local))
            declare_local(v, local);

    v->on = new_vectors(v, "on", called ? part_of(called) : constant_mask(true));
    v->running = called ? SOME_LANES : ALL_LANES;
    rewrite_block(v, normal->body);
    const Node *returned = returned_by(normal);
    if (results && returned && v->running != UNREACHABLE)
        set_parts(v, results, as_register(in_register(v, returned), normal->type->base));
    finish(v, calling->is_masked);
}

/* The forms of a helper */

static const char *key_of(const Symbol *normal, const Calling *calling)
{
    Text key = {0};

    putf(&key, "%p %d %d %llx", (const void *)normal, calling->is_masked, calling->math_varies,
         (unsigned long long)calling->all_inputs);
    for (int i = 0; i <= normal->params.count; i++) {
        Passing p = calling->passings[i];
        putf(&key, " %d %d %lld %llx", p.is_plain, p.form.spread, (long long)p.form.stride,
             (unsigned long long)(p.form.inputs & calling->all_inputs));
    }
    return string_of(&key);
}

/* So that it fits more calls. What is uniform saves little in a real number, and much in a count or
 * a pointer. */
static void generalise(const Symbol *normal, Calling *calling)
{
    calling->is_masked = true;
    calling->all_inputs = 0;
    EACH(param, normal->params)
        if (param->type->kind == TY_FLOAT)
            calling->passings[param_at].form = (Form){VARYING, 0, EVERY_INPUT};
}

/* Whether the function has room for one more form that is made to measure. */
static bool has_room(VectorForms *forms, const Symbol *normal)
{
    int64_t *spent = map_at(&forms->nodes, normal);

    if (!spent)
        map_set(&forms->nodes, normal, spent = NEW(int64_t));
    bool is_first = *spent == 0;
    *spent += count_nodes(normal->body);
    return is_first || *spent <= MOST_NODES_IN_FORMS;
}

const VectorForm *vector_form(VectorForms *forms, const Symbol *normal, Calling *calling)
{
    if (!map_get(&forms->made, key_of(normal, calling)) && !has_room(forms, normal))
        generalise(normal, calling);

    const char *key = key_of(normal, calling);
    VectorForm *form = map_get(&forms->made, key);
    if (form)
        return form;
    map_put(&forms->made, key, form = NEW(VectorForm));
    form->function = function_like(normal, normal->name);
    form->function->scalar = normal;

    const Aliases *aliases = find_aliases(normal, &forms->aliases);
    Vectoriser v = {.forms = forms,
                    .form = form,
                    .uniformity = find_uniformity(normal, aliases, calling->passings, forms->wraps,
                                                  calling->math_varies),
                    .block = make_leaf(N_BLOCK, NULL, normal->loc),
                    .all_inputs = calling->all_inputs,
                    .turns = 1,
                    .share = 1};
    rewrite(&v, normal, calling);
    return form;
}

const VectorForm *outermost_form(VectorForms *forms, Symbol *function, Calling calling)
{
    normalise(function);
    for (int i = 0; i < function->params.count; i++)
        calling.passings[i].is_plain = true;

    return vector_form(forms, function->normal, &calling);
}
