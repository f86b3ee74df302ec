/* The lists are of shell patterns, with spaces between them. The first that matches decides. */
#include "driver/flags.h"

#include <fnmatch.h>

static const char OBJECT_FILE[] =
    "compile the code that needs it yourself, and give ufuncc the object file";

static const struct {
    const char *patterns, *effect, *cure;
} REFUSED[] = {
    {"-fsingle-precision-constant -cl-single-precision-constant", "makes every constant a float",
     "write 0.1f where you mean one"},
    {"-fpack-struct -fpack-struct=*", "packs every struct, the runtime's too",
     "put '#pragma pack' or __attribute__((packed)) on those that need it"},
    {"-funsigned-bitfields -fno-signed-bitfields", "makes plain bit-fields unsigned",
     "declare them 'unsigned'"},
    {"-fexec-charset=* -fwide-exec-charset=*", "changes the values of characters",
     "write those values as escapes, like \\xe9"},
    {"-mms-bitfields -fms-compatibility -mno-align-double", "changes the layout of structs",
     OBJECT_FILE},
    {"-fsso-struct=*", "changes the byte order of structs",
     "swap the bytes with __builtin_bswap32 and its kin"},
    {"-mlong-double-64 -mlong-double-128 -m96bit-long-double -mdouble=*", "changes a floating type",
     "write the type that you mean"},
    {"-mfpmath=*387* -mfpmath=both -ffp-eval-method=double -ffp-eval-method=extended -mpc32 -mpc64",
     "changes the precision of arithmetic", "cast to the type that you mean"},
    {"-mabi=ms -fpcc-struct-return -fleading-underscore -fcall-used-* -fcall-saved-* -msoft-float "
     "-mgeneral-regs-only -mno-sse -mno-sse2 -mno-80387 -mno-fp-ret-in-387",
     "changes how functions are called", OBJECT_FILE},
};

/* The forms of the flags above that ask for the usual. */
static const char USUAL[] =
    "-fno-single-precision-constant -fno-pack-struct -fsigned-bitfields -fno-unsigned-bitfields "
    "-fexec-charset=[uU][tT][fF]-8 -fexec-charset=[uU][tT][fF]8 -fwide-exec-charset=UTF-32LE "
    "-mno-ms-bitfields -malign-double -fsso-struct=native -fsso-struct=little-endian "
    "-mlong-double-80 -m128bit-long-double -mpc80 -mabi=sysv -freg-struct-return "
    "-fexec-charset=[aA][sS][cC][iI][iI] -fno-stack-limit "
    "-fno-pcc-struct-return -fno-leading-underscore -mhard-float -m80387 -mieee-fp";

/* From here on, a pattern also stands for the flag's "no-" form. */

/* --fp alone decides about rounding. Some of these would also set flush-to-zero in every program
 * that loads us. The last would let one thread undo what another has written. */
static const char PERMISSIONS[] =
    "-ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math "
    "-ffinite-math-only -fsigned-zeros -fcx-* -fcomplex-arithmetic=* -ffp-* -fexcess-precision=* "
    "-fapprox-func -fhonor-nans -fhonor-infinities -fdenormal-fp-math* -fprotect-parens -mrecip* "
    "-mfpmath=* -mdaz-ftz -mfused-madd -mlow-precision-* -fallow-store-data-races";

/* machine.c finds out what these come to. */
static const char LANGUAGE[] =
    "-fshort-enums -fshort-wchar -fms-extensions -fgnu89-inline -fasm -fgnu-keywords -fpermissive "
    "-finput-charset=* -fdollars-in-identifiers -fextended-identifiers -ftrigraphs -fdigraphs "
    "-fdouble-square-bracket-attributes -fdeclspec -fgnuc-version=*";

/* Counts for generated code would go to a folder that is gone, but the user's objects need gcov. */
static const char LINK[] = "-fuse-ld=* -fprofile-arcs -ftest-coverage -frtlib-add-rpath";

static const char *const CODE[] = {
    /* These have a meaning, which every target follows. */
    "-fsigned-char -funsigned-char -fwrapv -fwrapv-pointer -fstrict-overflow -fstrict-aliasing "
    "-fopenmp* -fopenacc",

    /* Messages, dumps and debugging */
    "-fcompare-debug* -fextend-variable-liveness* -ffile-reproducible -ftemp-file "
    "-fdiagnostics-* -f*color-diagnostics -fcaret-diagnostics* -fansi-escape-codes -fshow-* "
    "-fmessage-length=* -fmax-errors=* -ferror-limit=* -f*-backtrace-limit=* -fspell-checking "
    "-ftabstop=* -ftrack-macro-expansion* -fmax-include-depth=* -fbracket-depth=* "
    "-flarge-source-files -fcanonical-system-headers -fworking-directory -fpch-* -fanalyzer* "
    "-fdump-* -fopt-info* -f*optimization-record* -fcallgraph-info* -fstack-usage "
    "-fstack-size-section -ftime-* -f*mem-report* -freport-bug -fcrash-diagnostics* -fchecking* "
    "-fverbose-asm -f*-prefix-map=* -fcanon-prefix-map -f*-compilation-dir=* -fdebug-[dimrt]* "
    "-fdwarf* -fforce-dwarf-frame -feliminate-* -femit-* -fvar-tracking* -f*-debug -flimit-* "
    "-fsplit-dwarf-inlining -frecord-* -frandom-seed* -fident -fdiscard-value-names",

    /* Checks, hardening and profiles */
    "-fasan-* -fstack-limit* -ftrap-function=* -ftrapv-handler=* -fmemory-profile* "
    "-fpseudo-probe-* "
    "-fsanitize* -ftrapv -fstack-protector* -fstack-clash-protection -fstack-check* "
    "-fcf-protection* -fharden* -fhardcfr-* -fstrub=* -fzero-call-used-regs=* "
    "-ftrivial-auto-var-init* -fzero-init-padding-bits=* -fstrict-flex-arrays* -funreachable-traps "
    "-fprofile* -fcs-profile-* -fauto-profile* -fbranch-probabilities -f*coverage* -fxray-* "
    "-finstrument-function* -fpatchable-function-entry=* -fplugin* -fpass-plugin=*",

    /* Symbols, sections and unwinding */
    "-fbasic-block-* -fbinutils-version=* -femulated-tls -funified-lto -fsync-libcalls "
    "-fpic -fPIC -fpie -fPIE -fplt -fcommon -fvisibility* -fsemantic-interposition -fgnu-unique "
    "-fdirect-access-external-data -ftls-model=* -f*-sections -fsection-anchors -funique-* "
    "-faddrsig -fzero-initialized-in-bss -fkeep-* -fmerge-* -flto* -ffat-lto-objects -fthinlto-* "
    "-fsplit-lto-unit -fuse-linker-plugin -fintegrated-* -fuse-init-array -f*exceptions "
    "-f*unwind-tables -fomit-frame-pointer -ffixed-* -ftrampoline* -flive-patching*",

    /* They concern only C++, but projects give them to both languages. */
    "-ftemplate-* -fconstexpr-* -felide-* -faligned-* -fcoroutines -fconcepts -fstrict-return "
    "-fstrict-vtable-pointers -fvirtual-function-elimination "
    "-frtti -fthreadsafe-statics -fuse-cxa-atexit -fsized-deallocation -fcheck-new -fstrict-enums "
    "-fabi-version=* -fdevirtualize* -flifetime-dse* -fwhole-program-vtables",

    /* Optimisation */
    "-fdisable-tree-* -fdisable-rtl-* -fdisable-ipa-* -fmalloc-dce=* -fspeculatively-* "
    "-O -O[0-9]* -O[sgz] -fbuiltin* -ffreestanding -fhosted -fmath-errno -ftrapping-math "
    "-frounding-math -fsignaling-nans -ffloat-store -flax-vector-conversions* "
    "-fstrict-volatile-bitfields -fdelete-null-pointer-checks -fstack-reuse=* -fconserve-stack "
    "-ftree-* -fipa-* -fira-* -flra-* -fssa-* -fgcse* -fcse-* -fgraphite* -floop-* -f*-loops "
    "-f*-loop-* -funroll-* -f*-in-unroller -f*inline* -f*inlining -f*vectorize -f*-cost-model* "
    "-fveclib=* -falign-* -fmin-function-alignment=* -f*sched* -freorder-* -fsplit-* -fpeephole* "
    "-fif-conversion* -fshrink-wrap* -foptimize-* -fisolate-* -fexpensive-optimizations "
    "-fauto-inc-dec -favoid-store-forwarding -fbit-tests -fbranch-count-reg -fcaller-saves "
    "-fcode-hoisting -f*combine-* -fcompare-elim -fcprop-registers -fcrossjumping -f*dce -fdse "
    "-fdefer-pop -fdelayed-branch -fdep-fusion -ffold-* -fforce-addr -fforward-propagate "
    "-ffunction-cse -fglobal-isel -fguess-branch-probability -fhoist-adjacent-loads -fivopts "
    "-fjump-tables -flive-range-shrinkage -f*-pass-manager -fpredictive-commoning "
    "-fprintf-return-value -free -fregmove -frename-registers -frerun-* -fstdarg-opt "
    "-fstore-merging -fstrength-reduce -fthread-jumps -ftoplevel-reorder -ftracer "
    "-funconstrained-commons -funit-at-a-time -fversion-loops-for-strides -fvpt -fweb",

    /* The machine. machine.c refuses one that we cannot build for. */
    "-march=* -mtune* -mcpu=* -m16 -m32 -mx32 -m64 -mabi=lp64 -mabi=ilp32 -m*-endian -mglibc "
    "-mmusl "
    "-mcmodel=* -mlarge-data-threshold=* -mtls-* -masm=*",

    /* Instructions */
    "-mmmx -m3dnow* -msse -msse[2-5]* -mssse3 -mavx* -mevex512 -mamx-* -mapx* -mfma* -mf16c -mxop "
    "-mabm -madx -maes -mvaes -mbmi* -mtbm -mlzcnt -mpopcnt -mcrc* -mcx16 -msahf -mmov* -m*pclmul* "
    "-mgfni -msha* -msm[34] -mrd* -mxsave* -mfxsr -mfsgsbase -mcl* -mprfchw -mprefetch* -mrtm "
    "-mhle "
    "-mlwp -mmwait* -mpku -msgx -mshstk -mkl -mwidekl -mwaitpkg -mwbnoinvd -mserialize -mpconfig "
    "-mptwrite -menqcmd -muintr -mtsxldtrk -mhreset -mraoint -mcmpccxadd -musermsr -minvpcid "
    "-mgather -mscatter -msve-vector-bits=*",

    /* Tuning and hardening, for x86-64 and aarch64 */
    "-mforce-* -mdispatch-scheduler -mmitigate-rop -mpartial-vector-fp-math -moverride=* -mseses "
    "-mpc-relative-literal-loads -mglobal-merge -mrecord-return -minstrument-return=* "
    "-mprefer-* -mvzeroupper -mveclibabi=* -malign-* -mbranch* -minline-* -m*-strategy=* "
    "-mstore-max=* -m8bit-idiv -mstv -munroll-only-small-loops -maccumulate-outgoing-args "
    "-mpush-args -mred-zone -momit-leaf-frame-pointer -mstackrealign -mstack-* "
    "-m*-stack-boundary=* -mfentry* -m*-mcount -mindirect-branch* -mfunction-return=* -mretpoline* "
    "-mharden-sls=* -mlvi-* -mspeculative-load-hardening -mtrack-speculation -mcet-switch "
    "-mmanual-endbr -mneeded -mdirect-extern-access -mrelax* -mskip-rax-setup -mfancy-math-387 "
    "-mforce-drap -mrecord-return -fsync-libcalls -fargument-* "
    "-mfix-cortex-* -moutline* -msign-return-address=* -mstrict-align -munaligned-access",
};

static bool matches(const char *flag, const char *patterns)
{
    Strings list = split(patterns, " ");

    EACH(pattern, list)
        if (fnmatch(pattern, flag, 0) == 0)
            return true;
    return false;
}

/* Its row of REFUSED, or -1. */
static int refusal_of(const char *flag)
{
    for (int i = 0; i < COUNT_OF(REFUSED); i++)
        if (matches(flag, REFUSED[i].patterns))
            return i;
    return -1;
}

FlagKind kind_of_flag(const char *flag)
{
    if (matches(flag, USUAL))
        return FLAG_MOOT;
    if (refusal_of(flag) >= 0)
        return FLAG_REFUSED;
    if (matches(flag, "-[fm]no-*"))
        flag = format("%.2s%s", flag, flag + strlen("-fno-"));
    if (matches(flag, PERMISSIONS))
        return FLAG_MOOT;
    if (matches(flag, LANGUAGE))
        return FLAG_LANGUAGE;
    if (matches(flag, LINK))
        return FLAG_LINK;
    for (int i = 0; i < COUNT_OF(CODE); i++)
        if (matches(flag, CODE[i]))
            return FLAG_CODE;
    return FLAG_UNKNOWN;
}

void refuse_flag(const char *flag, const char *origin, Diag *diag)
{
    const char *named = origin ? format("'%s', from %s,", flag, origin) : format("'%s'", flag);
    int row = refusal_of(flag);

    if (row >= 0)
        diag_error(diag, NOWHERE, "%s %s, which ufuncc cannot do; leave it out, and %s", named,
                   REFUSED[row].effect, REFUSED[row].cure);
    else
        diag_error(diag, NOWHERE,
                   "%s is not known to ufuncc, and may change what C means; leave it out, or %s",
                   named, OBJECT_FILE);
}
