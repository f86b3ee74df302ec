/* ufuncc: annotated C in, broadcast loops out. */
#include "base/file.h"
#include "base/jobs.h"
#include "base/stack.h"
#include "driver/build.h"
#include "driver/depend.h"
#include "driver/outputs.h"
#include "driver/python.h"
#include "driver/wrap.h"
#include "emit/python.h"
#include "schedule/pipeline.h"

#include <stdlib.h>

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

/* Where each output is written until the run has succeeded; NULL for one that is not wanted. */
typedef struct Drafts {
    const char *header, *host, *device, *library, *stub, *dependencies;
    Strings products; /* the final paths of all but the last */
} Drafts;

static const char *draft_product(Drafts *drafts, const char *path, Diag *diag)
{
    PUSH(drafts->products, path);
    return diag->errors == 0 ? draft_for(path, diag) : NULL;
}

/* Done first, so that an output that cannot be written costs no compiling. */
static bool open_drafts(Drafts *drafts, const Options *options, Diag *diag)
{
    const char *output = options->output;

    if (!output)
        return true;
    const char *stem = format("%.*s%s", (int)(base_name(output) - output), output, options->name);
    if (options->product != SOURCES)
        drafts->library = draft_product(drafts, output, diag);
    if (options->product == SOURCES || options->saves_sources) {
        drafts->host = draft_product(drafts, format("%s.uf.c", stem), diag);
        drafts->device = draft_product(drafts, format("%s.uf.cu", stem), diag);
    }
    if (options->product == PYTHON_MODULE)
        drafts->stub = draft_product(drafts, format("%s.pyi", stem), diag);
    else
        drafts->header = draft_product(drafts, format("%s.uf.h", stem), diag);
    if (options->writes_dependencies && diag->errors == 0) {
        const char *usual =
            format("%s.d", options->product == SOURCES ? output : without_suffix(output));
        drafts->dependencies =
            draft_for(options->dependency_file ? options->dependency_file : usual, diag);
    }
    return diag->errors == 0;
}

static bool build_product(const Build *build, const Program *program, const Emitted *emitted,
                          const Drafts *drafts)
{
    const Options *options = build->options;
    EmittedModule module;

    if (options->product != PYTHON_MODULE)
        return !drafts->library || build_library(build, emitted, drafts->library);
    return emit_module(program, options->name, options->targets, &module, build->diag) &&
           build_module(build, emitted, module.contents, drafts->library) &&
           write_draft(drafts->stub, module.stub, build->diag);
}

static bool compile(Build *build)
{
    const Options *options = build->options;
    EmitOptions emitting = {options->name,  options->fp,
                            options->debug, options->product != SOURCES,
                            options->draws, options->compiler};
    Diag *diag = build->diag;
    Drafts drafts = {0};
    Sources sources = {0};
    PipelineOptions passing = {.dump = options->dumped_pass,
                               .verifies = getenv("UFUNCC_VERIFY") != NULL,
                               .forces_vectors = getenv("UFUNCC_FORCE_VECTORS") != NULL};
    Program program = {.is_module = options->product == PYTHON_MODULE,
                       .is_closed = links_nothing_else(options),
                       .targets = options->targets,
                       .is_checked = options->checks,
                       .wraps = build->tools.machine.wraps};
    const char *unit_size = getenv("UFUNCC_UNIT_NODES");
    Emitted emitted;

    if (unit_size)
        program.unit_size = strtol(unit_size, NULL, 10);
    if (!open_drafts(&drafts, options, diag) || !preprocess(build, options->sources, &sources))
        return false;
    ReadOptions reading = reading_options(build, sources);
    if (!read_program(&program, sources, &reading, diag) ||
        !check_linked(&build->linked, &program, diag) ||
        !check_sections(options, sources, &program, diag) || !run_passes(&program, passing, diag))
        return false;
    if (options->wants_explanation)
        fputs(explain_program(&program), stdout);
    if (!options->output)
        return true;

    build->is_large = program.is_large;
    return emit_program(&program, &emitting, &emitted, diag) &&
           build_product(build, &program, &emitted, &drafts) &&
           write_draft(drafts.header, emitted.header, diag) &&
           write_draft(drafts.host, join(emitted.host, "\n"), diag) &&
           write_draft(drafts.device, emitted.device, diag) &&
           write_draft(drafts.dependencies, dependency_rule(options, drafts.products, sources),
                       diag) &&
           publish_drafts(diag);
}

static bool print_preprocessed(const Build *build)
{
    Sources sources = {0};

    if (!preprocess(build, build->options->sources, &sources))
        return false;
    EACH(source, sources)
        fputs(source->text, stdout);
    return true;
}

/* Like pkg-config's, they are escaped for a shell that reads them again, as Make's does. */
static const char *flags_asked_for(const Build *build)
{
    Strings flags = build->options->wants_cflags ? compile_flags(&build->tools) : (Strings){0};
    Text text = {0};

    if (build->options->wants_libs)
        push_all(&flags, link_flags(&build->tools, build->options));
    EACH(flag, flags) {
        put(&text, flag_at > 0 ? " " : "");
        for (const char *c = flag; *c; c++)
            putf(&text, strchr(" \t\"$&'()*;<>?[\\`|", *c) ? "\\%c" : "%c", *c);
    }
    return string_of(&text);
}

static int run(int argc, char *argv[], Diag *diag)
{
    Options options;
    Build build = {.options = &options, .diag = diag};

    if (!parse_options(&options, argc, argv, diag))
        return EXIT_USAGE;
    if (options.wants_help || options.wants_version) {
        fputs(options.wants_help ? usage_text() : "ufuncc " UFUNCC_VERSION "\n", stdout);
        return 0;
    }
    allow_jobs(options.jobs);
    if (!find_toolchain(&build.tools, &options, diag))
        return EXIT_FAULT;
    if (only_prints(&options)) {
        puts(options.wants_makefile ? escape_for_make(build.tools.makefile)
                                    : flags_asked_for(&build));
        return 0;
    }
    build.scratch = open_scratch(diag);
    if (build.scratch && options.wrapped.count > 0)
        return wrap_library(&build) ? 0 : EXIT_FAULT;
    if (build.scratch && options.only_preprocesses)
        return print_preprocessed(&build) ? 0 : EXIT_FAULT;
    if (!build.scratch || (options.product == PYTHON_MODULE && options.output &&
                           !find_python_headers(&build, &build.python_flags)))
        return EXIT_FAULT;
    return compile(&build) ? 0 : EXIT_FAULT;
}

typedef struct Invocation {
    int argc, status;
    char **argv;
} Invocation;

static void *invoke(void *context)
{
    Invocation *invocation = context;

    invocation->status = run(invocation->argc, invocation->argv, &(Diag){.stream = stderr});
    return NULL;
}

int main(int argc, char *argv[])
{
    Invocation invocation = {.argc = argc, .argv = argv};

    call_with_deep_stack(invoke, &invocation);
    clean_up();
    arena_release();
    return invocation.status;
}
