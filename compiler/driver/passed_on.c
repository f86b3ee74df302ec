/* Sorts a project's CFLAGS and LDFLAGS by the step that each is for. */
#include "driver/flags.h"
#include "driver/parser.h"

/* The flags whose value may be the next argument. */
static bool parse_with_value(Parser *p)
{
    Options *o = p->options;
    const struct {
        const char *flags;
        Strings *step;
    } groups[] = {
        {"-I -D -U -isystem -iquote -idirafter -include -imacros", &o->preprocessor},
        {"-L -l -Xlinker -z", &o->linker},
        {"-B --sysroot -isysroot -target --config", &o->driver},
    };
    const char *value;

    for (int i = 0; i < COUNT_OF(groups); i++) {
        Strings flags = split(groups[i].flags, " ");
        EACH(flag, flags) {
            if (takes(p, flag, &value)) {
                PUSH(*groups[i].step, flag);
                PUSH(*groups[i].step, value);
                return true;
            }
        }
    }
    if (takes(p, "--param", &value))
        PUSH(o->compiler, format("--param=%s", value));
    else if (takes(p, "-Xassembler", &value))
        PUSH(o->compiler, format("-Wa,%s", value));
    else
        return false;
    return true;
}

static bool starts_with_any(const char *flag, const char *prefixes)
{
    Strings list = split(prefixes, " ");

    EACH(prefix, list)
        if (starts_with(flag, prefix))
            return true;
    return false;
}

static void parse_code_flag(Parser *p, const char *flag)
{
    switch (kind_of_flag(flag)) {
    case FLAG_LANGUAGE:
        PUSH(p->options->language, flag);
        break;
    case FLAG_CODE:
        PUSH(p->options->compiler, flag);
        break;
    case FLAG_LINK:
        PUSH(p->options->linker, flag);
        break;
    case FLAG_MOOT:
        break;
    default:
        refuse_flag(flag, NULL, p->diag);
    }
}

/* gcc's preprocessor is its compiler, so a flag means the same by way of -Wp. */
static void parse_preprocessor_flags(Parser *p, Strings flags)
{
    Strings others = {0};

    EACH(flag, flags) {
        if (starts_with_any(flag, "-f -m"))
            parse_code_flag(p, flag);
        else if (starts_with_any(flag, "-std= -ansi"))
            PUSH(p->options->language, flag);
        else if (starts_with_any(flag, "-D -U") && flag[2])
            PUSH(p->options->preprocessor, flag);
        else
            PUSH(others, flag);
    }
    if (others.count > 0)
        PUSH(p->options->preprocessor, format("-Wp,%s", join(others, ",")));
}

bool parse_passed_on(Parser *p)
{
    Options *o = p->options;
    const char *flag = p->argument, *value;

    if (parse_with_value(p))
        return true;
    if (takes(p, "-Xpreprocessor", &value))
        parse_preprocessor_flags(p, (Strings){&value, 1, 1});
    else if (starts_with(flag, "-Wp,"))
        parse_preprocessor_flags(p, split(flag + strlen("-Wp,"), ","));
    else if (starts_with_any(flag, "-std= --std=") || is_one_of(flag, "-ansi -trigraphs"))
        PUSH(o->language, flag);
    else if (starts_with_any(flag,
                             "-specs= --specs= --target= --gcc-toolchain= --gcc-install-dir="))
        PUSH(o->driver, flag);
    else if (starts_with_any(flag, "-Wl, -static-lib -shared-lib -rtlib= --rtlib= --ld-path=") ||
             is_one_of(flag, "-s -rdynamic --coverage -coverage"))
        PUSH(o->linker, flag);
    else if (starts_with_any(flag, "-f -m -O"))
        parse_code_flag(p, equal(flag, "-Ofast") ? "-O3" : flag);
    else if (starts_with_any(flag, "-W -g") || is_one_of(flag, "-pthread -pipe -p -pg"))
        PUSH(o->compiler, flag);
    else
        return is_one_of(flag,
                         "-pedantic -pedantic-errors -shared -pie -no-pie -Qunused-arguments");
    if (starts_with(flag, "-g"))
        o->debug = !equal(flag, "-g0");
    return true;
}
