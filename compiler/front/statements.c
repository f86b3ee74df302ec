/* Imports statements. Only the kinds of cursor that are listed here are accepted. */
#include "front/import.h"

static Node *optional(Importer *im, Cursors children, int i)
{
    return i < children.count ? import_statement(im, children.items[i]) : NULL;
}

static bool has_cleanup(Importer *im, CXCursor declaration)
{
    Cursors children = clang_Cursor_hasAttrs(declaration) ? children_of(declaration) : (Cursors){0};

    EACH(child, children) {
        Token name = token_from(im, start_of(child));
        while (clang_isAttribute(child.kind) && is_one_of(token_text(name), "gnu __gnu__ : ::"))
            name = token_from(im, name.end);
        if (clang_isAttribute(child.kind) && is_one_of(token_text(name), "cleanup __cleanup__"))
            return true;
    }
    return false;
}

static Node *import_variable(Importer *im, CXCursor declaration, Nodes *captures)
{
    Symbol *local = import_local(im, declaration, captures);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);

    if (has_cleanup(im, declaration))
        return make_unsupported(local->loc, "the cleanup attribute");
    if (!clang_Cursor_isNull(child_of_kind(declaration, CXCursor_AsmLabelAttr)))
        im->named_register = local->loc;
    if (!clang_Cursor_isNull(initialiser))
        return make_declaration(local, import_initialiser(im, local->type, initialiser));
    bool is_zeroed = im->parse->unit->options->dialect.zeroes_locals &&
                     !is_variably_modified(clang_getCursorType(declaration));
    return make_declaration(local,
                            is_zeroed ? make_zero_initialiser(local->type, local->loc) : NULL);
}

/* Types, and statics, are imported where they are used. */
static Node *import_declarations(Importer *im, Cursors children, Loc loc)
{
    Node *group = make_leaf(N_BLOCK, NULL, loc);

    group->is_scopeless = true;
    EACH(child, children) {
        if (child.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(child) != 1)
            PUSH(group->kids, import_variable(im, child, &group->kids));
        if (child.kind == CXCursor_TypedefDecl && is_variably_modified(clang_getCursorType(child)))
            import_local(im, child, &group->kids);
    }
    return group->kids.count == 1 && KID(group, 0)->kind != N_ASSIGN ? KID(group, 0) : group;
}

static void append(Node *block, Node *statement)
{
    Node **labelled = &statement, *declarations = NULL;

    /* A declaration after a label belongs to the block. */
    while ((*labelled)->kind == N_LABEL || (*labelled)->kind == N_CASE)
        labelled = &KID(*labelled, (*labelled)->kids.count - 1);
    if (labelled != &statement && ((*labelled)->kind == N_DECLARE || (*labelled)->is_scopeless)) {
        declarations = *labelled;
        *labelled = make_leaf(N_BLOCK, NULL, declarations->loc);
    }
    for (int i = 0; statement->is_scopeless && i < statement->kids.count; i++)
        PUSH(block->kids, KID(statement, i));
    if (!statement->is_scopeless)
        PUSH(block->kids, statement);
    if (declarations)
        append(block, declarations);
}

static Node *import_block(Importer *im, Cursors children, Loc loc)
{
    Node *block = make_leaf(N_BLOCK, NULL, loc);

    EACH(child, children)
        append(block, import_statement(im, child));
    return block;
}

/* A branch that a constant rules out is not reached, so it may hold what a target cannot run. */
static Node *import_if(Importer *im, Cursors children, Loc loc)
{
    Node *node = make_leaf(N_IF, NULL, loc);

    for (int i = 0; i < 3; i++)
        PUSH(node->kids, optional(im, children, i));
    if (CONDITION(node)->kind != N_INT)
        return node;
    int taken = CONDITION(node)->integer ? 1 : 2;
    if (has_entry(KID(node, 3 - taken)))
        return node;
    return KID(node, taken) ? KID(node, taken) : import_declarations(im, (Cursors){0}, loc);
}

/* libclang leaves out the clauses that are empty, so the semicolons say which is which. */
static Node *import_for(Importer *im, Cursors children, Loc loc)
{
    Node *loop = make_node(N_LOOP, NULL, loc, NULL, NULL, NULL, NULL);
    Token token = token_from(im, token_from(im, token_from(im, loc.offset).end).end);
    int used = 0;

    for (int clause = 0; clause < 3; clause++) {
        if (!token_is(token, clause < 2 ? ";" : ")")) {
            CXCursor child = children.items[used++];
            KID(loop, clause) = import_statement(im, child);
            token = token_from(im, end_of(child) - (child.kind == CXCursor_DeclStmt));
        }
        token = token_from(im, token.end);
    }
    BODY(loop) = import_statement(im, children.items[used]);
    return loop;
}

/* A loop with an `if` clause becomes a choice between itself, marked, and an unmarked copy. */
static Node *import_marked_for(Importer *im, Cursors children, Loc loc)
{
    Node *condition = NULL, *loop = with_marking(im, import_for(im, children, loc), &condition);

    if (!condition || loop->kind != N_LOOP || loop->marking->obstacle)
        return loop;
    return make_node(N_IF, NULL, loc, condition, loop, import_for(im, children, loc));
}

static bool is_below(const Node *a, const Node *b)
{
    return a->type->is_unsigned ? (uint64_t)a->integer < (uint64_t)b->integer
                                : a->integer < b->integer;
}

static Node *import_case(Importer *im, CXCursor cursor, Cursors children, Loc loc)
{
    Node *label = make_node(N_CASE, NULL, loc, NULL, NULL, NULL);

    for (int i = 0; cursor.kind == CXCursor_CaseStmt && i < children.count - 1; i++) {
        KID(label, i) = evaluate(im, children.items[i]);
        if (!KID(label, i))
            return make_unsupported(loc, "this case");
    }
    if (LAST_VALUE(label) && is_below(LAST_VALUE(label), VALUE(label)))
        return make_fault(loc, "this range of cases is empty");
    /* Labels in a row are no deeper than one. */
    im->depth--;
    BODY(label) = import_statement(im, children.items[children.count - 1]);
    im->depth++;
    return label;
}

/* With __label__, a function can have several labels of one name. */
static const char *label_name(Importer *im, CXCursor label)
{
    const char *key = format("%d", offset_of(label)), *name = map_get(&im->labels, key);

    if (!name)
        map_put(&im->labels, key, (void *)(name = unique_name(&im->labels, name_of(label))));
    return name;
}

static Node *import_return(Importer *im, Cursors children, Loc loc)
{
    Node *value = optional(im, children, 0);
    const Type *result = im->owner->type->base;

    if (value && result->kind == TY_VOID)
        return make_node(N_BLOCK, NULL, loc, value, make_node(N_RETURN, NULL, loc, NULL));
    return make_node(N_RETURN, NULL, loc, value ? convert(value, result) : NULL);
}

static Node *import_by_kind(Importer *im, CXCursor cursor, Loc loc)
{
    Cursors children = children_of(cursor);
    Node *first;

    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return import_block(im, children, loc);
    case CXCursor_DeclStmt:
        return import_declarations(im, children, loc);
    case CXCursor_NullStmt:
        return import_declarations(im, (Cursors){0}, loc);
    case CXCursor_IfStmt:
        return import_if(im, children, loc);
    case CXCursor_ForStmt:
        return import_marked_for(im, children, loc);
    case CXCursor_WhileStmt:
        first = optional(im, children, 0);
        return make_node(N_LOOP, NULL, loc, NULL, first, NULL, optional(im, children, 1));
    case CXCursor_DoStmt:
    case CXCursor_SwitchStmt:
        first = optional(im, children, 0);
        return make_node(cursor.kind == CXCursor_DoStmt ? N_DO : N_SWITCH, NULL, loc, first,
                         optional(im, children, 1));
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return import_case(im, cursor, children, loc);
    case CXCursor_LabelStmt:
        return with_text(make_node(N_LABEL, NULL, loc, optional(im, children, 0)),
                         label_name(im, cursor));
    case CXCursor_GotoStmt:
        return with_text(make_leaf(N_GOTO, NULL, loc),
                         label_name(im, clang_getCursorReferenced(children.items[0])));
    case CXCursor_BreakStmt:
        return make_leaf(N_BREAK, NULL, loc);
    case CXCursor_ContinueStmt:
        return make_leaf(N_CONTINUE, NULL, loc);
    case CXCursor_ReturnStmt:
        return import_return(im, children, loc);
    case CXCursor_UnexposedStmt: /* a statement with attributes, like fallthrough */
        if (children.count == 1)
            return optional(im, children, 0);
        break;
    case CXCursor_GCCAsmStmt:
        return import_assembly(im, cursor);
    case CXCursor_IndirectGotoStmt:
        return make_unsupported(loc, "a computed goto");
    default:
        break;
    }
    return make_unsupported(
        loc, format("this statement (%s)", take_string(clang_getCursorKindSpelling(cursor.kind))));
}

Node *import_statement(Importer *im, CXCursor cursor)
{
    if (clang_isExpression(cursor.kind))
        return import_value(im, cursor);

    Loc loc = loc_at(im, start_of(cursor));
    if (im->depth >= MAX_NESTING)
        return make_unsupported(loc, format("nesting more than %d deep", MAX_NESTING));
    im->depth++;
    Node *statement = import_by_kind(im, cursor, loc);
    im->depth--;
    return statement;
}
