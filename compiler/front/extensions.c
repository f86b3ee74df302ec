/* Decides which attributes and pragmas a ufunc may meet. Generated code has none of the user's, so
 * each must be harmless to leave out, or be honoured in some other way. Any other is a fault of the
 * code that it concerns, unless the user's C compiler ignores it too. */
#include "base/file.h"
#include "base/process.h"
#include "front/attributes.h"

/* Promises, warnings, tuning, and where the linker puts things. */
static const char HARMLESS_ATTRIBUTES[] =
    "_Noreturn access aligned_alloc alloc_align alloc_size always_inline annotate artificial "
    "assume "
    "assume_aligned availability btf_decl_tag btf_type_tag cdecl cf_check cold common const "
    "counted_by deprecated designated_init diagnose_if enum_extensibility error "
    "expected_throw "
    "externally_visible fallthrough fastcall fd_arg fd_arg_read fd_arg_write fentry_name "
    "fentry_section flag_enum flatten force_align_arg_pointer format format_arg function_return "
    "gcc_struct gnu_inline hot indirect_branch indirect_return internal_linkage leaf likely malloc "
    "may_alias maybe_unused min_vector_width minsize ms_hook_prologue musttail "
    "no_address_safety_analysis "
    "no_builtin no_icf no_instrument_function no_profile_instrument_function no_reorder "
    "no_sanitize "
    "no_sanitize_address no_sanitize_coverage no_sanitize_memory no_sanitize_thread "
    "no_sanitize_undefined no_split_stack no_stack_limit no_stack_protector nocf_check noclone "
    "nocommon nodebug nodirect_extern_access nodiscard noescape noinit noinline noipa nomerge "
    "nonnull "
    "nonnull_if_nonzero nonstring noplt noreturn not_tail_called nothrow "
    "null_terminated_string_arg "
    "optnone pass_dynamic_object_size pass_object_size patchable_function_entry persistent pure "
    "regparm reproducible retain returns_nonnull sentinel simd sseregparm stack_protect stdcall "
    "strict_flex_array symver sysv_abi tainted_args target target_clones thiscall tls_model "
    "unavailable uninitialized unlikely unsequenced unused used visibility warn_if_not_aligned "
    "warn_unused warn_unused_result warning zero_call_used_regs";

/* The first row is part of libclang's types. linking.c and symbols.c see to the second, and
 * statements.c refuses a variable with a cleanup where it is reached. */
static const char HONOURED_ATTRIBUTES[] =
    "aligned ext_vector_type mode ms_struct packed transparent_union vector_size "
    "alias cleanup constructor copy destructor returns_twice section weak weakref";

/* By their first word. statements.c sees to `omp`, and libclang to `pack`. */
static const char HARMLESS_PRAGMAS[] =
    "acc comment endregion fenv_access float_control fp_contract mark message nounroll "
    "nounroll_and_jam omp once pack pop_macro push_macro region unroll unroll_and_jam unused";

/* By their second, after GCC, clang or STDC. */
static const char HARMLESS_SECOND_WORDS[] =
    "CX_LIMITED_RANGE FENV_ACCESS FP_CONTRACT aarch64 arm assume_nonnull dependency deprecated "
    "diagnostic final fp ivdep loop novector pch_preprocess poison pop_options push_options "
    "reset_options section system_header target unroll visibility warning";

/* An attribute or a pragma that we do not honour, and the text that it concerns. */
typedef struct Extension {
    Fault fault;
    int start, end;
    bool only_on_records;
} Extension;

typedef struct Extensions {
    LIST(Extension) list;
    Map spoilt; /* the name of a type or a declaration that one concerns -> its Fault */
    Map asked;  /* what the C compiler has been asked to compile -> its answer */
} Extensions;

typedef struct Survey {
    Parse *parse;
    Extensions *found;
    Diag *diag;
} Survey;

static bool compiles(const Survey *s, const char *text, const char *flag)
{
    const ReadOptions *options = s->parse->unit->options;
    const char *path = format("%s/extension.c", options->scratch),
               *key = format("%s %s", flag, text);
    bool *answer = map_get(&s->found->asked, key);
    Command command = {.output = format("%s.log", path)};

    if (answer)
        return *answer;
    push_all(&command.words, options->compiler);
    push_all(&command.words, split(format("-fsyntax-only %s", flag), " "));
    PUSH(command.words, path);
    map_put(&s->found->asked, key, answer = NEW(bool));
    return *answer = write_file(path, text, strlen(text)) &&
                     run_commands((Commands){&command, 1, 1}, options->verbose, s->diag) < 0;
}

/* Of the options that `optimize` takes, these few change what a program means. So does
 * wrapv, which is honoured. */
static bool changes_meaning(Strings options)
{
    static const char *const words[] = {"pack-struct", "short-enums", "single-precision-constant"};

    EACH(option, options)
        for (int i = 0; i < COUNT_OF(words); i++)
            if (strstr(option, words[i]) && !strstr(option, format("no-%s", words[i])))
                return true;
    return false;
}

/* Every machine that we build for is little-endian. */
static bool is_big_endian(Strings words)
{
    return strstr(join(words, ""), "big") != NULL;
}

static bool is_harmless_attribute(const Survey *s, Attribute attribute)
{
    if (is_one_of(attribute.name, HARMLESS_ATTRIBUTES) ||
        is_one_of(attribute.name, HONOURED_ATTRIBUTES))
        return true;
    if (equal(attribute.name, "optimize") && !changes_meaning(attribute.arguments))
        return true;
    if (equal(attribute.name, "scalar_storage_order") && !is_big_endian(attribute.arguments))
        return true;
    return compiles(s, format("#if __has_attribute(%s)\n#error\n#endif\nint n;\n", attribute.name),
                    "-w");
}

static bool is_harmless_pragma(const Survey *s, Pragma pragma)
{
    const char *first = pragma.words.items[0],
               *second = pragma.words.count > 1 ? pragma.words.items[1] : "";
    bool has_prefix = is_one_of(first, "GCC clang STDC");

    if (is_one_of(first, HARMLESS_PRAGMAS) ||
        (has_prefix && is_one_of(second, HARMLESS_SECOND_WORDS)))
        return true;
    if (has_prefix && equal(second, "optimize") && !changes_meaning(pragma.words))
        return true;
    if (has_prefix && equal(second, "attribute")) {
        Attributes pushed = attributes_within(pragma.text, 0, (int)strlen(pragma.text));
        EACH(attribute, pushed)
            if (!is_one_of(attribute.name, HARMLESS_ATTRIBUTES))
                return false;
        return true;
    }
    if (equal(second, "FLOAT_CONST_DECIMAL64") && !has_string(pragma.words, "ON"))
        return true;
    if (equal(first, "weak"))
        return pragma.words.count == 2;
    if (equal(first, "scalar_storage_order") && !is_big_endian(pragma.words))
        return true;
    /* libclang obeys these, whatever the C compiler does. */
    if (equal(first, "ms_struct") ||
        (is_one_of(first, "options align") && has_string(pragma.words, "=")))
        return is_one_of(pragma.words.items[pragma.words.count - 1], "off reset");

    const char *text = format("#pragma%s\nint n;\n", pragma.text);
    return compiles(s, text, "-w") && !compiles(s, text, "-Werror=unknown-pragmas");
}

static Fault fault_at(int offset, const char *what)
{
    return (Fault){.offset = offset, .message = what, .is_error = true};
}

static void spoil(Extensions *found, const char *name, Fault fault)
{
    Fault *kept = NEW(Fault);

    *kept = fault;
    if (*name && !map_get(&found->spoilt, name))
        map_put(&found->spoilt, name, kept);
}

static const Declaration *declaration_around(const Parse *parse, int offset)
{
    EACH(declaration, parse->declarations)
        if (declaration->start <= offset && offset < declaration->end)
            return declaration;
    return NULL;
}

/* A pragma holds to the end of its function or its file, or until another undoes it. */
static void add_pragma(const Survey *s, Pragmas pragmas, int i)
{
    Pragma pragma = pragmas.items[i];
    const char *first = pragma.words.items[0];
    const Declaration *around = declaration_around(s->parse, pragma.offset);
    bool on_records = is_one_of(first, "scalar_storage_order ms_struct options align");
    Extension extension = {
        fault_at(pragma.offset, format("'#pragma%s'", pragma.text)), pragma.offset,
        around && !on_records ? around->end : s->parse->unit->parsed->length, on_records};

    if (is_one_of(first, "weak redefine_extname") && pragma.words.count > 1) {
        spoil(s->found, pragma.words.items[1], extension.fault);
        return;
    }
    for (int next = pragmas.count - 1; next > i; next--) {
        Strings words = pragmas.items[next].words;
        if (on_records ? equal(words.items[0], first)
                       : has_string(words, "pop_options") || has_string(words, "reset_options"))
            extension.end = pragmas.items[next].offset;
    }
    PUSH(s->found->list, extension);
}

/* An attribute concerns the declaration that it is in, or else the one that it stands beside. */
static void add_attribute(const Survey *s, Attribute attribute)
{
    const char *text = s->parse->unit->parsed->text;
    Extension extension = {fault_at(attribute.offset, format("the %s attribute", attribute.name)),
                           attribute.offset, attribute.offset + 1, false};
    const Declaration *before = NULL, *after = NULL;

    EACH(declaration, s->parse->declarations) {
        before = declaration->end <= attribute.offset ? declaration : before;
        after = !after && declaration->start > attribute.offset ? declaration : after;
    }
    if (!declaration_around(s->parse, attribute.offset)) {
        bool has_ended = !before ||
                         (before->cursor.kind == CXCursor_FunctionDecl &&
                          clang_isCursorDefinition(before->cursor)) ||
                         memchr(text + before->end, ';', (size_t)(attribute.offset - before->end));
        if (!has_ended)
            extension.start = before->end - 1;
        else if (after)
            extension.end = after->start + 1;
    }
    PUSH(s->found->list, extension);
}

static bool defines_record(const char *text, int start, int end)
{
    for (Token token = token_at(text, start); token.offset < end;
         token = token_at(text, token.end)) {
        if (!token_is(token, "struct") && !token_is(token, "union"))
            continue;
        /* Before its brace there is at most a tag, if the attributes are passed over. */
        Token next = token_at(text, token.end);
        if (token_is(next, "{") || token_is(next, "__attribute__") ||
            token_is(token_at(text, next.end), "{"))
            return true;
    }
    return false;
}

/* Whether the name at `token` is a local, a parameter or a field, and so not the spoilt one. */
static bool is_inner(const Parse *parse, Token token)
{
    CXCursor meant = clang_getCursorReferenced(cursor_at(parse->tu, token.offset));
    bool is_variable = meant.kind == CXCursor_VarDecl || meant.kind == CXCursor_ParmDecl;

    return equal(name_of(meant), token_text(token)) &&
           (meant.kind == CXCursor_FieldDecl ||
            (is_variable && clang_getCursorLinkage(meant) == CXLinkage_NoLinkage));
}

/* Tags have a name space of their own. */
static const char *tag_key(const char *tag)
{
    return format("tag %s", tag);
}

static const Fault *first_within(const Parse *parse, const Extensions *found, int start, int end)
{
    const char *text = parse->unit->parsed->text;

    for (int i = 0; i < found->list.count; i++) {
        const Extension *extension = &found->list.items[i];
        if (extension->start < end && start < extension->end &&
            (!extension->only_on_records || defines_record(text, start, end)))
            return &extension->fault;
    }
    Token before = {.start = ""};
    for (Token token = token_at(text, start); found->spoilt.count > 0 && token.offset < end;
         before = token, token = token_at(text, token.end)) {
        const char *name = token.kind == TOKEN_NAME ? token_text(token) : "";
        bool is_tag = is_one_of(token_text(before), "struct union enum");
        const Fault *fault = map_get(&found->spoilt, is_tag ? tag_key(name) : name);
        if (fault && !is_inner(parse, token))
            return fault;
    }
    return NULL;
}

static void spoil_types_in(Extensions *found, CXCursor declaration, Fault fault)
{
    Cursors children = children_of(declaration);

    bool is_tagged = declaration.kind == CXCursor_StructDecl ||
                     declaration.kind == CXCursor_UnionDecl ||
                     declaration.kind == CXCursor_EnumDecl;
    spoil(found, is_tagged ? tag_key(name_of(declaration)) : name_of(declaration), fault);
    EACH(child, children)
        if (child.kind == CXCursor_StructDecl || child.kind == CXCursor_UnionDecl)
            spoil_types_in(found, child, fault);
}

/* A fault spreads from a type to the types and declarations that name it. One in a function's body
 * does not, and is an error only for those who reach the function. */
static void spread(const Survey *s)
{
    for (size_t known = SIZE_MAX; known != s->found->spoilt.count;) {
        known = s->found->spoilt.count;
        EACH(declaration, s->parse->declarations) {
            CXCursor cursor = declaration->cursor,
                     body = child_of_kind(cursor, CXCursor_CompoundStmt);
            int end = clang_Cursor_isNull(body) ? declaration->end : start_of(body);
            const Fault *fault = first_within(s->parse, s->found, declaration->start, end);
            if (fault)
                spoil_types_in(s->found, cursor, *fault);
        }
    }
}

/* An object with two names could be written under the one, and taken for constant under the other.
 */
static void refuse_object_alias(const Survey *s, Attribute attribute)
{
    const char *target = string_argument(&attribute);
    const Declaration *definition = map_get(&s->parse->definitions, target);

    if (definition && definition->cursor.kind == CXCursor_VarDecl &&
        !clang_isConstQualifiedType(
            clang_getCanonicalType(clang_getCursorType(definition->cursor)))) {
        add_attribute(s, attribute);
        spoil(s->found, target, fault_at(attribute.offset, format("an alias of '%s'", target)));
    }
}

/* How a function is called matters only if code that we did not generate is at the other end. */
static bool is_on_own_function(const Parse *parse, Attribute attribute)
{
    const Declaration *around =
        is_one_of(attribute.name, "ms_abi preserve_all preserve_most regcall vectorcall")
            ? declaration_around(parse, attribute.offset)
            : NULL;

    return around && around->cursor.kind == CXCursor_FunctionDecl &&
           map_get(&parse->definitions, name_of(around->cursor));
}

static void survey(const Survey *s)
{
    const Source *source = s->parse->unit->parsed;
    Attributes attributes = attributes_within(source->text, 0, source->length);
    Pragmas pragmas = pragmas_of(s->parse);

    EACH(attribute, attributes) {
        if (!is_on_own_function(s->parse, attribute) && !is_harmless_attribute(s, attribute))
            add_attribute(s, attribute);
        if (is_one_of(attribute.name, "alias weakref"))
            refuse_object_alias(s, attribute);
    }
    EACH(pragma, pragmas)
        if (!is_harmless_pragma(s, pragma))
            add_pragma(s, pragmas, pragma_at);
    Declarations misread = misread_layouts(s->parse, attributes, s->diag);
    EACH(type, misread)
        PUSH(s->found->list,
             {fault_at(offset_of(type->cursor),
                       "a type that your C compiler and libclang lay out differently"),
              type->start, type->end, false});
    if (s->found->list.count + s->found->spoilt.count > 0)
        spread(s);
}

const Fault *extension_within(Parse *parse, int start, int end, Diag *diag)
{
    if (!parse->extensions)
        survey(&(Survey){parse, parse->extensions = NEW(Extensions), diag});
    return first_within(parse, parse->extensions, start, end);
}
