/* What is taken out of the generated code before it is compiled. */
#include "command/command.h"
#include "driver/prune.h"

static void assert_pruned(const char *source, const char *rest)
{
    Text text = pruned(source);

    ck_assert_str_eq(string_of(&text), rest);
    arena_release();
}

TEST(an_inline_function_goes_unless_it_is_reached)
{
    assert_pruned("static inline int a(void) { return 1; }\n"
                  "static inline int b(void) { return a() + b(); }\n"
                  "static inline int c(void) { return 2; }\n"
                  "static inline int c_2(void) { return c() + c_2(); }\n"
                  "extern __inline __attribute__((__gnu_inline__)) int\nd(int (*f)(int)) { }\n"
                  "static __attribute__((noinline, unused)) struct s *e(void) { { } }\n"
                  "int (*table[])(void) = {b};\n",
                  "static inline int a(void) { return 1; }\n"
                  "static inline int b(void) { return a() + b(); }\n"
                  "\n\n\n\n\n"
                  "int (*table[])(void) = {b};\n");
}

static const char *const LASTING[] = {
    "int f(void) { }",
    "extern inline int f(void) { }",
    "static void f(void) { }",
    "static inline __attribute__((used)) void f(void) { }",
    "static inline __attribute__((constructor)) void f(void) { }",
    "static inline void f(void) { } void g(void) __attribute__((alias(\"f\")));",
    "static inline void f(void); static inline void f(void) { }",
    "static inline void größe(void) { } void g(void) { größe(); }",
    "static inline void f(int x) { } static inline void f(float x) { } void g(void) { f(1); }",
    "static inline int (*f(int x))(int) { }",
    "static __attribute__((unused)) struct __attribute__((packed)) { int a; } b;",
    "static __attribute__((unused)) int *p = (int[]){1};",
    "static inline void f(void) { \"",
    "#pragma GCC push_options\n#pragma GCC target(\"avx\")\nint x;\n#pragma GCC pop_options\n",
    "#pragma GCC push_options\n#pragma pack(1)\n#pragma GCC pop_options\n",
    "#pragma GCC target(\"avx\")\n#pragma GCC pop_options\n",
    "",
};

TEST_TIMES(what_may_have_a_use_stays, LENGTH(LASTING))
{
    assert_pruned(LASTING[_i], LASTING[_i]);
}

TEST(a_function_ends_at_its_own_brace)
{
    assert_pruned(
        "int (*f(void))(int) { } static inline void g(void) { '}'; '\\''; \"\\\"}#\"; } int x;",
        "int (*f(void))(int) { }  int x;");
}

TEST(lines_keep_their_numbers)
{
    assert_pruned("static inline void f(void) {\n#pragma GCC unroll 4\n# 7 \"{.h\"\n}\nint x;",
                  "\n\n# 7 \"{.h\"\n\nint x;");
}

TEST(an_instruction_set_goes_with_its_last_function)
{
    assert_pruned("#pragma GCC push_options\n#pragma GCC target(\"avx\")\n# 1 \"a.h\"\n"
                  "#pragma GCC push_options\nstatic inline void f(void) { }\n"
                  "#pragma GCC pop_options\n#pragma GCC pop_options\nint x;",
                  "\n\n# 1 \"a.h\"\n\n\n\n\nint x;");
}

/* As $CC, it disassembles what the pruned text gives, and what the whole source does. */
static const char COMPILING_BOTH[] =
    "case \"$*\" in -c*/loops.i*) ;; *) exec $REAL_CC \"$@\" ;; esac\n"
    "$REAL_CC $(echo \"$*\" | sed 's/loops\\.i/loops.c/') || exit\n"
    "for object; do :; done\n"
    "objdump -d \"$object\" >whole\n"
    "$REAL_CC \"$@\" && objdump -d \"$object\" >pruned\n";

TEST(the_machine_code_is_that_of_the_whole_source)
{
    write_source("#include <math.h>\n"
                 "UF_VECTORIZE() double f(double x, int n) { return n > 2 ? log(x) : x / n; }");
    write_text("both", COMPILING_BOTH);
    succeed("REAL_CC=$CC CC='sh both' ufuncc k.c -o libk.a && cmp whole pruned");
    assert_contains(read_text("pruned"), "f_float64_blocks");
}

TEST(a_failure_of_either_step_ends_the_build)
{
    write_source("UF_VECTORIZE() double f(double x) { return 2 * x; }");
    write_text("failing", "case \"$*\" in *$FILE' -o'*) exit 1 ;; esac\nexec $REAL_CC \"$@\"\n");
    assert_refused("FILE=loops.c REAL_CC=$CC CC='sh failing' ufuncc k.c -o libk.a", 1,
                   "failed while compiling");
    assert_refused("FILE=loops.i REAL_CC=$CC CC='sh failing' ufuncc k.c -o libk.a", 1,
                   "failed while compiling");
}
