/* A flag of the C compiler's is followed on every target, or refused. */
#include "command.h"

/* Prints f(INT_MAX) on cpu, parallel and cudasim. */
static const char MAIN[] =
    "#include \"k.uf.h\"\n#include <stdio.h>\nint main(void)\n{\n"
    "    const uf_target targets[] = {UF_CPU, UF_PARALLEL, UF_CUDASIM};\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        int v = 2147483647;\n"
    "        uf_array x = uf_view(&v, UF_INT32, 0, NULL);\n"
    "        if (f_ufunc(&x, &x, &(uf_options){.target = targets[i]}, NULL))\n"
    "            return 1;\n"
    "        printf(\"%d \", v);\n    }\n}\n";

#define BUILD "ufuncc $SANITIZE --targets=cpu,parallel,cudasim k.c -o libk.a"
#define LINK "$CC $SANITIZE $(ufuncc --cflags) main.c "

static void write_function(const char *body)
{
    write_text("main.c", MAIN);
    write_text("body.h", body);
    write_source("UF_VECTORIZE()\nint f(int x)\n{\n#include \"body.h\"\n}");
}

static const char *results(void)
{
    return succeed(LINK "libk.a $(ufuncc --libs) -o main && ./main");
}

/* A compiler that has a flag where ufuncc cannot see it. */
static void write_script(const char *flag)
{
    succeed("printf '#!/bin/sh\\nexec %%s %s \"$@\"\\n' \"$CC\" >script; chmod +x script", flag);
}

static const struct {
    const char *flag, *body, *results;
} followed[] = {
    {"-fshort-enums", "enum e { A }; struct { enum e a, b; } s; return sizeof s;", "2 2 2 "},
    {"-fshort-wchar", "return sizeof L\"ab\" + L\"\\U00010400\"[1];", "56326 56326 56326 "},
    {"-fno-signed-char", "return (char)x;", "255 255 255 "},
    {"-ansi", "int typeof = 2; return typeof;", "2 2 2 "},
    {"-fms-extensions", "typedef struct { int m; } t; struct { t; int n; } s; return sizeof s;",
     "8 8 8 "},
};

TEST_TIMES(a_flag_with_a_meaning_is_followed, LENGTH(followed))
{
    write_function(followed[_i].body);
    succeed("sed -i /tgmath/d k.c; " BUILD " -w -Dinline=__inline %s", followed[_i].flag);
    ck_assert_str_eq(results(), followed[_i].results);
}

TEST(it_is_followed_wherever_it_is_given)
{
    static const char *const commands[] = {"CC=\"$CC -fshort-enums\" " BUILD, "CC=./script " BUILD,
                                           BUILD " -Wp,-DUNUSED,-fshort-enums"};

    write_function(followed[0].body);
    write_script("-fshort-enums");
    for (int i = 0; i < LENGTH(commands); i++) {
        succeed("%s", commands[i]);
        ck_assert_str_eq(results(), followed[0].results);
    }
}

/* nvcc has no -fwrapv, so kernels must not need it. Here any signed overflow in them traps. */
TEST(kernels_wrap_by_themselves_under_fwrapv)
{
    write_function("int abs(int);\n"
                   "struct { int whole : 32, part : 5; } s = {x, 15};\n"
                   "int a = x, b = x, c = x, least = -x - 1, d = least;\n"
                   "long wide = x;\n"
                   "short small = 3;\n"
                   "a++, b += 2, c *= 2, --d, s.whole++, s.part++, small *= x;\n"
                   "wide *= wide * 4;\n"
                   "return (x + 1 < x) + (a == least) + (b == least + 1) + (c == -2) + (d == x) +\n"
                   "       (d++ == x) + (s.whole == least) + (s.part == -16) + (small == -3) +\n"
                   "       (-least == least) + (abs(least) < 0) + (x << 1 == -2) + (wide < 0) +\n"
                   "       (least - 1 == x) + (x * x == 1);");
    succeed("ufuncc -w -fwrapv --targets=cpu,parallel,cudasim k.c --emit -o k");
    succeed(LINK "-w -fsanitize=signed-integer-overflow,shift -fsanitize-undefined-trap-on-error "
                 "k.uf.c -xc k.uf.cu -xnone $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("./main"), "15 15 15 ");
}

static const char *const refused[][2] = {
    {"-fsingle-precision-constant", "write 0.1f"},
    {"-fpack-struct", "#pragma pack"},
    {"-fpack-struct=2", "#pragma pack"},
    {"-funsigned-bitfields", "declare them 'unsigned'"},
    {"-fexec-charset=IBM1047", "the values of characters"},
    {"-fwide-exec-charset=UTF-16", "the values of characters"},
    {"-mlong-double-128", "a floating type"},
    {"-mms-bitfields", "the layout of structs"},
    {"-fsso-struct=big-endian", "byte order"},
    {"-mfpmath=387", "precision"},
    {"-mabi=ms", "how functions are called"},
    {"-fplan9-extensions", "is not known to ufuncc"},
    {"-mnot-invented-yet", "is not known to ufuncc"},
};

TEST_TIMES(a_flag_that_cannot_be_followed_is_refused, LENGTH(refused))
{
    write_program();
    write_text("flag", refused[_i][0]);
    assert_refused("ufuncc $(cat flag) k.c -o libk.a", 2, refused[_i][1]);
    assert_refused("ufuncc -Wp,-DA,$(cat flag) k.c -o libk.a", 2, refused[_i][1]);
    assert_refused("CC=\"$CC $(cat flag)\" ufuncc k.c -o libk.a", 1, refused[_i][1]);
}

TEST(a_flag_that_a_script_or_a_file_adds_is_refused_too)
{
    write_program();
    write_script("-fpack-struct");
    write_text("more", "-fpack-struct\n");
    assert_refused("CC=./script ufuncc k.c -o libk.a", 1, "from './script', packs every struct");
    assert_refused("CC=\"$CC @more\" ufuncc k.c -o libk.a", 1, "packs every struct");
}

/* Those of Debian, Fedora, conda and Python, and some that projects add. */
TEST(the_usual_flags_of_distributions_are_accepted)
{
    if (shell("test $(uname -m) = x86_64 && ! $CC --version | grep -q clang").status != 0) {
        skip("the_usual_flags_of_distributions_are_accepted", "they are gcc's, for x86-64");
        return;
    }
    write_function("return x / 2 + (int)sqrt(4.0);");
    write_text("hardened", "*cc1_options:\n+ %{!fpic:%{!fPIC:-fPIE}}\n");
    ck_assert_str_eq(
        succeed(
            "ufuncc $SANITIZE --targets=cpu,parallel,cudasim k.c -o libk.so "
            "-g -O2 -ffile-prefix-map=$PWD=. -fstack-protector-strong -fstack-clash-protection "
            "-Wformat -Werror=format-security -fcf-protection -Wdate-time -D_FORTIFY_SOURCE=2 "
            "-fexceptions -grecord-gcc-switches -pipe -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 "
            "-specs=hardened -m64 -mtune=generic -fasynchronous-unwind-tables -mtls-dialect=gnu2 "
            "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -Wl,-z,relro -Wl,--as-needed "
            "-march=nocona -ftree-vectorize -fPIC -fno-plt -ffunction-sections -Wl,--gc-sections "
            "-fwrapv -fno-strict-overflow -fno-semantic-interposition -DNDEBUG -B /usr/bin "
            "--param=ssp-buffer-size=4 --param max-inline-insns-single=100 --coverage "
            "--sysroot=/ -Xlinker -O1 -z now -fno-builtin -fopenmp -funroll-loops -fgnu89-inline "
            "-malign-double -mfpmath=sse -fexec-charset=UTF-8 -fsigned-bitfields"),
        "");
    ck_assert_str_eq(succeed(LINK "./libk.so $(ufuncc --libs) -o main && ./main"),
                     "1073741825 1073741825 1073741825 ");
}
