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
            return make_unsupported(
                loc, "a ufunc can have no OpenMP directive but 'simd' and 'parallel for'");
        if (!token_is(token_at(text, offset + (int)strlen(words)), "for"))
            return make_unsupported(loc, "this directive must stand right before a 'for'");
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

static bool read_reduction(Marking *marking, Strings tokens)
{
    if (tokens.count < 3)
        return false;
    const char *op = equal(tokens.items[0], "-") ? "+" : tokens.items[0];
    bool is_plain = is_one_of(op, "+ * min max & | ^ && ||") && equal(tokens.items[1], ":");
    for (int i = 2; is_plain && i < tokens.count; i += 2) {
        is_plain = i + 1 == tokens.count || equal(tokens.items[i + 1], ",");
        PUSH(marking->reductions, {op, tokens.items[i]});
    }
    if (!is_plain)
        marking->obstacle =
            format("'reduction(%s)' is not an operator on plain variables", join(tokens, ""));
    return has_string(tokens, ":");
}

static bool read_clause(Marking *marking, const char *name, Strings tokens)
{
    if (equal(name, "reduction"))
        return read_reduction(marking, tokens);
    if (equal(name, "collapse"))
        return tokens.count == 1 && (marking->collapse = strtol(tokens.items[0], NULL, 0)) > 0;
    if (equal(name, "private"))
        push_all(&marking->privates, tokens);
    else if (is_one_of(name, "safelen linear lastprivate ordered"))
        marking->obstacle = format("it has a '%s' clause", name);
    else
        return is_one_of(name,
                         ", simd parallel for simdlen aligned nontemporal schedule num_threads "
                         "proc_bind if order default shared firstprivate");
    return true;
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

Node *with_marking(Importer *im, Node *loop)
{
    const char *text = im->parse->unit->parsed->text,
               *directive = directive_before(text, loop->loc.offset);

    if (!directive)
        return loop;
    const char *words = words_of(directive);
    loop->marking = NEW(Marking);
    loop->marking->collapse = 1;
    for (Token token = token_at(words, 0); token.kind != TOKEN_END;) {
        Loc loc = loc_at(im, (int)(directive - text) + (int)strlen(DIRECTIVE) + token.offset);
        const char *name = token_text(token);
        token = token_at(words, token.end);
        if (!read_clause(loop->marking, name, arguments_at(words, &token)))
            return make_unsupported(
                loc, format("the clause '%s' is malformed, or not for a marked loop", name));
    }
    return loop;
}
