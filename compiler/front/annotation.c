#include "front/annotation.h"

#include "front/signature.h"

/* What ufunc.h makes of UF_VECTORIZE and UF_GUVECTORIZE. */
static const char MARK[] = "__uf_vectorize__", GENERAL_MARK[] = "__uf_guvectorize__";

typedef struct Parser {
    const Source *source;
    Token token;
    Annotation *annotation;
    Diag *diag;
} Parser;

static Loc here(const Parser *p)
{
    return (Loc){p->source, p->token.offset};
}

static void advance(Parser *p)
{
    p->token = token_at(p->source->text, p->token.end);
}

static bool accept(Parser *p, const char *spelling)
{
    bool found = token_is(p->token, spelling);

    if (found)
        advance(p);
    return found;
}

static bool expected(Parser *p, const char *what)
{
    diag_error(p->diag, here(p), "expected %s in the annotation", what);
    return false;
}

/* The current token if it is a name, else "". */
static const char *name_here(const Parser *p)
{
    return p->token.kind == TOKEN_NAME ? token_text(p->token) : "";
}

static bool add_type(Parser *p, const char *option)
{
    uf_dtype dtype = dtype_named(name_here(p));
    Strings known = {0};

    (void)option;
    EACH(other, p->annotation->types) {
        if (other == dtype) {
            diag_error(p->diag, here(p), "'%s' is listed twice", dtype_name(dtype));
            return false;
        }
    }
    if (dtype != UF_NO_DTYPE) {
        PUSH(p->annotation->types, dtype);
        return true;
    }
    for (dtype = UF_BOOL; dtype <= UF_COMPLEX128; dtype++)
        PUSH(known, dtype_name(dtype));
    diag_error(p->diag, here(p), "'%s' is not a dtype; they are %s", name_here(p),
               join(known, ", "));
    return false;
}

static bool add_target(Parser *p, const char *option)
{
    uf_target target = target_named(name_here(p));

    (void)option;
    if (target)
        p->annotation->targets |= TARGET_BIT(target);
    else
        diag_error(p->diag, here(p), "'%s' is not a target; they are %s", name_here(p),
                   target_list(ALL_TARGETS));
    return target != 0;
}

static bool add_direction(Parser *p, const char *option)
{
    int role = equal(option, "in")    ? UF_READS
               : equal(option, "out") ? UF_WRITES
                                      : UF_READS | UF_WRITES;

    EACH(other, p->annotation->directions) {
        if (equal(other.name, name_here(p))) {
            diag_error(p->diag, here(p), "'%s' is given a direction twice", other.name);
            return false;
        }
    }
    PUSH(p->annotation->directions, {name_here(p), role, here(p)});
    return true;
}

/* = name, or = (name, ...) */
static bool parse_names(Parser *p, const char *option, bool (*add)(Parser *, const char *))
{
    if (!accept(p, "="))
        return expected(p, format("'= (...)' after '%s'", option));
    bool listed = accept(p, "(");
    do {
        if (p->token.kind != TOKEN_NAME)
            return expected(p, format("a name for '%s'", option));
        if (!add(p, option))
            return false;
        advance(p);
    } while (listed && accept(p, ",") && !token_is(p->token, ")"));
    return !listed || accept(p, ")") || expected(p, "',' or ')'");
}

static bool parse_name(Parser *p)
{
    if (!accept(p, "=") || p->token.kind != TOKEN_NAME)
        return expected(p, "'name = identifier'");
    p->annotation->name = name_here(p);
    advance(p);
    return true;
}

static bool parse_identity(Parser *p)
{
    bool assigned = accept(p, "=");
    Token end = end_of_item(p->source->text, p->token.offset);

    if (!assigned || end.offset == p->token.offset)
        return expected(p, "'identity = value'");
    p->annotation->identity = here(p);
    p->annotation->identity_end = end.offset;
    p->annotation->is_reorderable = true;
    p->token = end;
    return true;
}

static bool parse_status(Parser *p)
{
    p->annotation->status = accept(p, "=") ? STATUS_NEGATIVE : STATUS_NONZERO;
    return p->annotation->status == STATUS_NONZERO || accept(p, "negative") ||
           expected(p, "'status' or 'status = negative'");
}

static bool parse_signature_option(Parser *p)
{
    Text text = {0};

    if (!p->annotation->is_generalized) {
        diag_error(p->diag, here(p), "a signature is for UF_GUVECTORIZE");
        return false;
    }
    if (!accept(p, "=") || *p->token.start != '"')
        return expected(p, "'signature = \"...\"'");
    Loc loc = here(p);
    for (; *p->token.start == '"'; advance(p)) {
        Text part =
            unescape(substring(p->token.start + 1, (size_t)(p->token.end - p->token.offset - 1)));
        put(&text, string_of(&part));
    }
    const char *fault = parse_signature(string_of(&text), loc, &p->annotation->signature);
    if (fault)
        diag_error(p->diag, loc, "the signature is malformed: %s", fault);
    return !fault;
}

static bool parse_option(Parser *p, Strings *seen)
{
    static const char options[] =
        "name types identity reorderable signature status targets in out inout";
    const char *option = name_here(p);

    if (p->token.kind != TOKEN_NAME)
        return expected(p, "the name of an option");
    if (!is_one_of(option, options)) {
        diag_error(p->diag, here(p), "unknown option '%s'; the options are %s", option,
                   join(split(options, " "), ", "));
        return false;
    }
    if (has_string(*seen, option)) {
        diag_error(p->diag, here(p), "the option '%s' is given twice", option);
        return false;
    }
    PUSH(*seen, option);
    advance(p);
    if (equal(option, "reorderable"))
        return p->annotation->is_reorderable = true;
    if (equal(option, "name"))
        return parse_name(p);
    if (equal(option, "identity"))
        return parse_identity(p);
    if (equal(option, "signature"))
        return parse_signature_option(p);
    if (equal(option, "status"))
        return parse_status(p);
    return parse_names(p, option,
                       equal(option, "types")     ? add_type
                       : equal(option, "targets") ? add_target
                                                  : add_direction);
}

static bool parse_annotation(Parser *p)
{
    Strings seen = {0};

    p->annotation->loc = here(p);
    p->annotation->is_generalized = token_is(p->token, GENERAL_MARK);
    advance(p);
    if (!accept(p, "("))
        return expected(p, "'('");
    while (!token_is(p->token, ")")) {
        if (!parse_option(p, &seen))
            return false;
        if (!accept(p, ",") && !token_is(p->token, ")"))
            return expected(p, "',' or ')'");
    }
    p->annotation->end = p->token.end;
    return true;
}

Annotations find_annotations(const Source *source, Diag *diag)
{
    Annotations found = {0};
    Parser p = {.source = source, .diag = diag};

    if (!strstr(source->text, "vectorize__") && !strstr(source->text, "VECTORIZE"))
        return found;
    for (advance(&p); p.token.kind != TOKEN_END; advance(&p)) {
        if ((token_is(p.token, "UF_VECTORIZE") || token_is(p.token, "UF_GUVECTORIZE")) &&
            token_is(token_at(source->text, p.token.end), "(")) {
            diag_error(diag, here(&p), "%s is not defined here; add '#include <ufunc.h>'",
                       token_text(p.token));
            break;
        }
        if (token_is(p.token, MARK) || token_is(p.token, GENERAL_MARK)) {
            p.annotation = NEW(Annotation);
            if (parse_annotation(&p))
                PUSH(found, p.annotation);
        }
    }
    return found;
}

/* Drops the indentation and the `leader` of each line, and blank lines at either end. */
static const char *clean_comment(const char *body, const char *leader)
{
    Text text = {0};

    while (*body) {
        const char *end = body + strcspn(body, "\r\n"),
                   *next = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
        body += strspn(body, " \t");
        if (starts_with(body, leader))
            body += strlen(leader) + (body[strlen(leader)] == ' ');
        while (end > body && strchr(" \t", end[-1]))
            end--;
        if (end > body || text.length > 0)
            putf(&text, "%.*s\n", (int)(end - body), body);
        body = next;
    }
    while (text.length > 0 && text.chars[text.length - 1] == '\n')
        text.chars[--text.length] = '\0';
    return as_utf8(string_of(&text));
}

static int start_of_line(const char *text, int at)
{
    while (at > 0 && !strchr("\r\n", text[at - 1]))
        at--;
    return at;
}

static int before_blanks(const char *text, int at)
{
    while (at > 0 && strchr(" \t\r\n", text[at - 1]))
        at--;
    return at;
}

const char *doc_comment_before(Loc loc)
{
    int end;
    const char *text = original_text(loc, &end);

    if (!text)
        return NULL;
    end = before_blanks(text, end);
    if (end >= 5 && starts_with(text + end - 2, "*/")) {
        int open = -1;
        for (int at = end - 5; at >= 0 && !starts_with(text + at, "*/"); at--)
            if (starts_with(text + at, "/**") || starts_with(text + at, "/*!"))
                open = at + 3;
        return open < 0 ? NULL
                        : clean_comment(substring(text + open, (size_t)(end - 2 - open)), "*");
    }

    int first = end;
    while (first > 0) {
        int line = start_of_line(text, before_blanks(text, first));
        if (!starts_with(text + line + strspn(text + line, " \t"), "///"))
            break;
        first = line;
    }
    return first == end ? NULL
                        : clean_comment(substring(text + first, (size_t)(end - first)), "///");
}
