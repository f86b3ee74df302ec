/* OpenMP directives. A pragma is a line of its own, which libclang does not show. */
#include "front/import.h"

#include <stdlib.h>

static const char DIRECTIVE[] = "\n#pragma omp";

/* The text after "#pragma omp", to the end of its line. */
static const char *words_of(const char *directive)
{
    directive += strlen(DIRECTIVE);
    return substring(directive, strcspn(directive, "\n"));
}

Node *foreign_directive(Importer *im, int start, int end)
{
    const char *text = im->parse->unit->parsed->text;

    for (const char *at = text + start;
         (at = memmem(at, (size_t)(text + end - at), DIRECTIVE, strlen(DIRECTIVE))); at++) {
        const char *words = words_of(at);
        int offset = (int)(at - text) + (int)strlen(DIRECTIVE);
        Token first = token_at(words, 0);
        Loc loc = loc_at(im, offset + first.offset);
        if (!token_is(first, "simd") &&
            !(token_is(first, "parallel") && token_is(token_at(words, first.end), "for")))
            return make_fault(loc,
                              "a ufunc can have no OpenMP directive but 'simd' and 'parallel for'");
        if (!token_is(token_at(text, offset + (int)strlen(words)), "for"))
            return make_fault(loc, "this directive must stand right before a 'for'");
    }
    return NULL;
}

/* The tokens within the parentheses that `open` is; none if it is anything else. */
static Strings arguments_at(const char *words, Token *open)
{
    Strings tokens = {0};

    for (int depth = token_is(*open, "("); depth > 0 && open->kind != TOKEN_END;) {
        *open = token_at(words, open->end);
        depth += token_is(*open, "(") - token_is(*open, ")");
        if (depth > 0)
            PUSH(tokens, token_text(*open));
        else
            *open = token_at(words, open->end);
    }
    return tokens;
}

/* One thread keeps the whole order, and any number that is not written out may be 1. */
static void read_threads(Marking *marking, Strings tokens)
{
    long number = tokens.count == 1 ? strtol(tokens.items[0], NULL, 0) : 0;

    if (number == 1)
        marking->obstacle = "it asks for one thread";
    marking->keeps_some_order |= number == 0;
}

/* False for a clause that we do not know. Those that only tune need nothing, nor do those that say
 * what is so in plain C already. */
static bool read_clause(Marking *marking, const char *name, Strings tokens)
{
    if (equal(name, "collapse"))
        return tokens.count == 1 && (marking->collapse = strtol(tokens.items[0], NULL, 0)) > 0;
    if (equal(name, "private"))
        push_all(&marking->privates, tokens);
    else if (equal(name, "num_threads"))
        read_threads(marking, tokens);
    else if (equal(name, "schedule")) /* a thread runs each chunk in order */
        marking->keeps_some_order |= has_string(tokens, ",") || has_string(tokens, "runtime");
    else if (is_one_of(name, "safelen linear lastprivate ordered"))
        marking->obstacle = format("it has a '%s' clause", name);
    else
        return is_one_of(name, ", simd parallel for simdlen aligned nontemporal proc_bind order "
                               "default shared firstprivate");
    return true;
}

static enum CXChildVisitResult find_outsider(CXCursor cursor, CXCursor parent, CXClientData found)
{
    CXCursor named = clang_getCursorReferenced(cursor);

    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr &&
        (named.kind == CXCursor_FunctionDecl || clang_Cursor_hasVarDeclGlobalStorage(named) == 1))
        *(bool *)found = true;
    return CXChildVisit_Recurse;
}

static bool has_error_within(CXTranslationUnit tu, int start, int end)
{
    bool found = false;

    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        unsigned offset;
        clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), NULL, NULL, NULL,
                                   &offset);
        found |= clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                 (int)offset >= start && (int)offset <= end;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

static bool is_unreadable(const Node *node)
{
    return node->kind == N_UNSUPPORTED;
}

/* An expression for the directive that starts at `line`. libclang sees it in a copy of the file
 * where the directive has become `while(expression)`. NULL unless it only computes with the
 * function's own variables. */
static Node *import_at_directive(Importer *im, int line, const char *expression)
{
    const Unit *unit = im->parse->unit;
    char *text = (char *)substring(unit->parsed->text, (size_t)unit->parsed->length);
    const char *header = format("while(%s)", expression);
    size_t room = strcspn(text + line, "\n"), length = strlen(header);

    if (length > room)
        return NULL;
    memset(text + line, ' ', room);
    memcpy(text + line, header, length); // NOLINT(bugprone-not-null-terminated-result)

    Unit altered = *unit; /* operators are read from its text */
    altered.parsed = NEW(Source);
    *altered.parsed = *unit->parsed;
    altered.parsed->text = text;

    Parse copy = {.unit = &altered, .binding = im->parse->binding};
    Importer within = *im;
    within.parse = &copy;
    if (!(copy.tu = parse_text(unit, copy.binding, text)))
        return NULL;
    CXCursor loop = cursor_at(copy.tu, line);
    bool is_unfit =
        loop.kind != CXCursor_WhileStmt || has_error_within(copy.tu, line, line + (int)length);
    CXCursor test = is_unfit ? loop : children_of(loop).items[0];
    find_outsider(test, loop, &is_unfit);
    clang_visitChildren(test, find_outsider, &is_unfit);
    Node *value = is_unfit ? NULL : import_value(&within, test);
    clang_disposeTranslationUnit(copy.tu);
    return has_effects(value) || find_node(value, is_unreadable) ? NULL : value;
}

/* The condition of an `if` clause, whose parentheses start at `open` and come before `after`. */
static Node *import_condition(Importer *im, int line, const char *words, Token open, Token after)
{
    Token first = token_at(words, open.end), colon = token_at(words, first.end);
    int from = token_is(colon, ":") ? colon.end : open.end; /* after `parallel :` or `simd :` */
    const char *close = memrchr(words, ')', (size_t)after.offset);

    return close && close >= words + from
               ? import_at_directive(im, line,
                                     substring(words + from, (size_t)(close - words - from)))
               : NULL;
}

/* Reads `name[:length]` or `name[0:length]` from tokens[*next] on, and moves *next past it. Returns
 * its bytes, or NULL if it is any other section. */
static Node *import_section(Importer *im, int line, Strings tokens, int *next)
{
    const char *name = tokens.items[*next];
    int i = *next + 2, depth = 1;
    Strings length = {0};

    i += i < tokens.count && equal(tokens.items[i], "0");
    if (i == tokens.count || !equal(tokens.items[i++], ":"))
        return NULL;
    for (; i < tokens.count && depth > 0; i++) {
        depth += equal(tokens.items[i], "[") - equal(tokens.items[i], "]");
        if (depth > 0)
            PUSH(length, tokens.items[i]);
    }
    *next = i;
    Node *bytes = import_at_directive(im, line, format("(%s)*sizeof*%s", join(length, " "), name));
    return depth == 0 && bytes && is_integer(bytes->type) ? bytes : NULL;
}

static bool read_reduction(Importer *im, int line, Marking *marking, Strings tokens)
{
    if (tokens.count < 3)
        return false;
    const char *op = equal(tokens.items[0], "-") ? "+" : tokens.items[0];
    bool is_plain = is_one_of(op, "+ * min max & | ^ && ||") && equal(tokens.items[1], ":");
    for (int i = 2; is_plain && i < tokens.count; i++) {
        Reduction reduction = {op, tokens.items[i], NULL};
        if (i + 1 < tokens.count && equal(tokens.items[i + 1], "["))
            is_plain = (reduction.bytes = import_section(im, line, tokens, &i)) != NULL;
        else
            i++;
        is_plain = is_plain && (i == tokens.count || equal(tokens.items[i], ","));
        PUSH(marking->reductions, reduction);
    }
    if (!is_plain)
        marking->obstacle = format(
            "'reduction(%s)' is not an operator on variables, arrays or sections like 'a[:n]'",
            join(tokens, ""));
    return has_string(tokens, ":");
}

/* Adds an `if` clause to *all, the condition under which the loop may be shared. The loop is then
 * written twice, which a label does not allow. */
static void add_condition(Node *loop, Node *condition, Node **all)
{
    if (has_entry(loop) || has_label(loop))
        loop->marking->obstacle = "it has a label";
    else if (!condition)
        loop->marking->obstacle = "its 'if' clause has a call, an effect or a global in it";
    else if (condition->kind != N_INT)
        *all = *all ? make_binary(OP_AND, &int_type, *all, condition) : condition;
    else if (!condition->integer)
        loop->marking->obstacle = "its 'if' clause is false";
}

/* Line markers and other pragmas may stand between a directive and its loop. */
static const char *directive_before(const char *text, int offset)
{
    for (const char *at = text + offset; at > text;) {
        while (at > text && strchr(" \t\r\n", at[-1]))
            at--;
        const char *line = memrchr(text, '\n', (size_t)(at - text));
        if (!line || line[1] != '#')
            break;
        if (starts_with(at = line, DIRECTIVE))
            return line;
    }
    return NULL;
}

Node *with_marking(Importer *im, Node *loop, Node **condition)
{
    const char *text = im->parse->unit->parsed->text,
               *directive = directive_before(text, loop->loc.offset);

    if (!directive)
        return loop;
    const char *words = words_of(directive);
    int line = (int)(directive - text) + 1, base = line - 1 + (int)strlen(DIRECTIVE);
    loop->marking = NEW(Marking);
    loop->marking->collapse = 1;
    for (Token token = token_at(words, 0); token.kind != TOKEN_END;) {
        Token name = token, open = token_at(words, name.end);
        token = open;
        Strings arguments = arguments_at(words, &token);
        if (token_is(name, "if") && arguments.count > 0)
            add_condition(loop, import_condition(im, line, words, open, token), condition);
        else if (token_is(name, "reduction")
                     ? !read_reduction(im, line, loop->marking, arguments)
                     : !read_clause(loop->marking, token_text(name), arguments))
            return make_fault(
                loc_at(im, base + name.offset),
                format("the clause '%s' is malformed, or not for a marked loop", token_text(name)));
    }
    return loop;
}
