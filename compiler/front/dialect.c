#include "front/dialect.h"

#include "front/unit.h"

#include <stdlib.h>

/* The first libclang with all the keywords of C23. Older ones read it as C17, with macros. */
enum { KNOWS_C23 = 19 };

static const char *const C23_AS_C17[] = {
    "-Dbool=_Bool",
    "-Dtrue=((_Bool)1)",
    "-Dfalse=((_Bool)0)",
    "-Dnullptr=((void *)0)",
    "-Dalignas=_Alignas",
    "-Dalignof=_Alignof",
    "-Dstatic_assert=_Static_assert",
    "-Dthread_local=_Thread_local",
    "-Dtypeof=__typeof__",
    "-Dtypeof_unqual=__typeof_unqual__",
    "-Dconstexpr=static const",
    "-D_Aut=__auto_type",
    "-Werror=implicit-int", /* which is what any other `auto` without a type would mean */
    "-Wno-duplicate-decl-specifier",
    "-Wno-gnu-folding-constant",
    "-Wno-c2x-extensions",
};

static int libclang_version(void)
{
    const char *text = take_string(clang_getClangVersion());
    const char *version = strstr(text, "version ");

    return version ? (int)strtol(version + strlen("version "), NULL, 10) : 0;
}

/* Whether `name` starts something like `f(a, b) int a`. */
static bool starts_old_style_definition(const char *text, Token name)
{
    Token token = token_at(text, name.end);

    if (!token_is(token, "("))
        return false;
    do {
        token = token_at(text, token.end);
        if (token.kind != TOKEN_NAME)
            return false;
        token = token_at(text, token.end);
    } while (token_is(token, ","));
    Token next = token_at(text, token.end);
    return token_is(token, ")") && next.kind == TOKEN_NAME && *name.start != '_' &&
           !is_one_of(token_text(name), "typeof typeof_unqual alignas") &&
           !is_one_of(token_text(next), "__attribute__ __attribute __asm__ __asm asm");
}

static bool has_old_style_definition(const char *text)
{
    int depth = 0;

    for (Token token = token_at(text, 0); token.kind != TOKEN_END;
         token = token_at(text, token.end)) {
        if (token.kind == TOKEN_PUNCTUATOR)
            depth += (strchr("{(", *token.start) != NULL) - (strchr("})", *token.start) != NULL);
        if (depth == 0 && token.kind == TOKEN_NAME && starts_old_style_definition(text, token))
            return true;
    }
    return false;
}

/* gcc takes old-style definitions in C23 too, and libclang does not. */
static bool imitates_c23(const Dialect *dialect, const char *text)
{
    return dialect->year == 2023 &&
           (libclang_version() < KNOWS_C23 || has_old_style_definition(text));
}

Strings dialect_flags(const Dialect *dialect, const char *text)
{
    bool imitates = imitates_c23(dialect, text);
    int year = imitates ? 2017 : dialect->year;
    Strings flags = {0};

    PUSH(flags, format("-std=%s%02d", dialect->is_strict ? "c" : "gnu", year % 100));
    push_all(&flags, dialect->flags);
    for (int i = 0; imitates && i < COUNT_OF(C23_AS_C17); i++)
        PUSH(flags, C23_AS_C17[i]);
    /* gcc has [[attributes]] in every standard, as libclang has from 17. */
    if (libclang_version() < 17)
        PUSH(flags, "-fdouble-square-bracket-attributes");
    /* A vector of this type, as in gcc 13's <immintrin.h>, crashes it. No ufunc may use either. */
    if (libclang_version() < 15)
        PUSH(flags, "-D__bf16=__fp16");
    PUSH(flags, "-D__builtin_c23_va_start(list, ...)=__builtin_va_start(list, 0)");
    PUSH(flags, "-Wno-varargs");
    return flags;
}

void respell_for_libclang(const Dialect *dialect, char *text)
{
    if (!strstr(text, "auto") || !imitates_c23(dialect, text))
        return;
    for (Token token = token_at(text, 0); token.kind != TOKEN_END;
         token = token_at(text, token.end)) {
        if (!token_is(token, "auto"))
            continue;
        Token name = token_at(text, token.end);
        if (token_is(name, "const"))
            name = token_at(text, name.end);
        if (token_is(token_at(text, name.end), "="))
            memcpy(text + token.offset, "_Aut", (size_t)(token.end - token.offset));
    }
}

const char *dialect_advice(const Dialect *dialect, const char *text)
{
    if (!imitates_c23(dialect, text))
        return "";
    if (libclang_version() >= KNOWS_C23)
        return "; if this is C23, write it as in C17, or give the file's old-style definitions "
               "prototypes";
    return format("; if this is C23, of which libclang %d knows only part, write it as in C17, or "
                  "build ufuncc with libclang %d or later",
                  libclang_version(), KNOWS_C23);
}
