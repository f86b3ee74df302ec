/* A first reading of the library shows what each function does with its parameters, from which its
 * annotation is guessed. Then the file is put through the checks of a real build, for every target.
 * What they refuse gets fewer targets or is left out, until they refuse nothing. */
#include "driver/wrap.h"

#include "base/file.h"
#include "driver/commands.h"
#include "driver/outputs.h"
#include "schedule/pipeline.h"

#include <errno.h>
#include <stdlib.h>

typedef struct Wrapper {
    Build *build;
    ReadOptions reading;
    Sources library;
    Strings headers; /* by their absolute paths */
    Candidates candidates;
} Wrapper;

/* A trial's program, with a loop for each candidate that was in it. */
typedef struct Trial {
    Program program;
    Diag diag;
    Map loops;
    char *messages;
    size_t length;
} Trial;

static Source *preprocessed(const Wrapper *w, const char *text)
{
    const char *path = in_scratch(w->build, "wrap.c");
    Sources sources = {0};
    Strings paths = {0};

    PUSH(paths, path);
    return write_draft(path, text, w->build->diag) && preprocess(w->build, paths, &sources)
               ? sources.items[0]
               : NULL;
}

/* Whether each error was one ufunc's own, and not the library's or the directives'. */
static bool has_only_refusals(const Trial *trial, const Source *own, Annotations annotations)
{
    bool has_any = false;

    EACH(annotation, annotations) {
        if (annotation->is_faulty && annotation->loc.source != own)
            return false;
        has_any |= annotation->is_faulty;
    }
    return has_any || trial->diag.errors == 0;
}

/* Runs the passes up to `last`. False, with the messages shown, if no change to the file would
 * help.
 */
static bool try_out(const Wrapper *w, const char *last, Trial *trial)
{
    Source *own = preprocessed(w, wrapping_text(w->headers, w->candidates));
    Annotations annotations = {0};
    Sources sources = {0};

    if (!own)
        return false;
    PUSH(sources, own);
    EACH(source, w->library)
        PUSH(sources, source);
    *trial = (Trial){.program = {.is_closed = links_nothing_else(w->build->options),
                                 .targets = ALL_TARGETS,
                                 .wraps = w->build->tools.machine.wraps}};
    trial->diag = (Diag){open_memstream(&trial->messages, &trial->length), .hides_warnings = true};

    bool is_sound =
        trial->diag.stream && read_program(&trial->program, sources, &w->reading, &trial->diag);
    if (is_sound) {
        int next = 0;
        EACH(loop, trial->program.loops)
            PUSH(annotations, loop->annotation);
        EACH(candidate, w->candidates)
            if (candidate->reach != LEFT_OUT)
                map_set(&trial->loops, candidate, trial->program.loops.items[next++]);
        run_passes(&trial->program, (PipelineOptions){.last = last}, &trial->diag);
        is_sound = has_only_refusals(trial, own, annotations);
    }
    if (trial->diag.stream)
        fclose(trial->diag.stream);
    if (!is_sound) {
        fputs(trial->messages ? trial->messages : "", w->build->diag->stream);
        w->build->diag->errors++;
    }
    free(trial->messages);
    return is_sound;
}

/* A function that the sources annotate, or that stands in for another, is the user's own affair. */
static bool is_taken(const Program *program, const Loop *loop)
{
    EACH(other, program->loops) {
        const char *name =
            other->annotation->name ? other->annotation->name : other->function->name;
        if (other != loop &&
            (other->function == loop->function || equal(name, loop->function->name)))
            return true;
    }
    return false;
}

static bool guess_annotations(Wrapper *w)
{
    Candidates kept = {0};
    Trial trial;

    if (!try_out(w, "uses", &trial))
        return false;
    EACH(candidate, w->candidates) {
        const Loop *loop = map_at(&trial.loops, candidate);
        if (is_taken(&trial.program, loop) ||
            !equal(loop->function->name, candidate->prototype.name))
            continue;
        /* A header may bring in those of other parts of its library. */
        const Symbol *function = loop->written ? loop->written->function : loop->function;
        if (!function->is_defined && !has_string(w->headers, resolved(candidate->prototype.file)))
            continue;
        guess_annotation(candidate, loop);
        PUSH(kept, candidate);
    }
    w->candidates = kept;
    return true;
}

/* The file names the targets itself, so the advice to do that is dropped. */
static Setback setback_from(Report refusal, const Source *own)
{
    Position position = position_of(refusal.loc);
    const char *what = refusal.message, *cure = strstr(refusal.note, "; ");
    const char *targets = strstr(what, ", so it cannot be used on ");

    if (targets)
        what = substring(what, (size_t)(targets - what));
    cure = cure ? cure : "";
    if ((targets = strstr(cure, "; or add 'targets")) || (targets = strstr(cure, "; add 'targets")))
        cure = substring(cure, (size_t)(targets - cure));
    const char *cause = format("%s%s", what, cure);
    bool is_in_library = refusal.loc.source && !equal(position.file, own->path);
    return (Setback){cause, is_in_library ? format("%s:%d: %s", position.file, position.line, cause)
                                          : cause};
}

/* Whether the candidate must be tried again. */
static bool learn_from(Candidate *candidate, const Loop *loop)
{
    const Annotation *annotation = loop->annotation;

    /* To name `parallel` would be to vouch that its effects are safe on threads. */
    if (!annotation->is_faulty && candidate->reach == HOST_ONLY && loop->flags & UF_LOOP_IN_ORDER)
        candidate->reach = CPU_ONLY;
    if (!annotation->is_faulty)
        return false;

    Setback setback = setback_from(annotation->refusal, annotation->loc.source);
    if (is_one_of(annotation->refused_by, "fields operands") && candidate->fields) {
        candidate->fields = NULL; /* a struct may still be a dtype, and then is one operand */
        return true;
    }
    if (is_one_of(annotation->refused_by, "fields operands group records")) {
        setback.cause = "the parameters or the result cannot be operands";
        candidate->reach = LEFT_OUT;
    } else if (++candidate->reach == CPU_ONLY) {
        return true; /* with the reason why it lost the GPU */
    }
    candidate->setback = setback;
    return true;
}

static bool has_any_left(Candidates candidates)
{
    EACH(candidate, candidates)
        if (candidate->reach != LEFT_OUT)
            return true;
    return false;
}

static bool settle_targets(const Wrapper *w)
{
    for (bool has_changed = true; has_changed && has_any_left(w->candidates);) {
        Trial trial;
        if (!try_out(w, "scratch", &trial))
            return false;
        has_changed = false;
        EACH(candidate, w->candidates)
            if (candidate->reach != LEFT_OUT)
                has_changed |= learn_from(candidate, map_at(&trial.loops, candidate));
    }
    return true;
}

/* The path by which a file in `folder` can include `header`. Both are absolute. */
static const char *path_from(const char *folder, const char *header)
{
    Strings from = split(folder, "/"), to = split(header, "/"), steps = {0};
    int shared = 0;

    while (shared < from.count && shared < to.count - 1 &&
           equal(from.items[shared], to.items[shared]))
        shared++;
    if (shared == 0)
        return header;
    for (int i = shared; i < from.count; i++)
        PUSH(steps, "..");
    for (int i = shared; i < to.count; i++)
        PUSH(steps, to.items[i]);
    return join(steps, "/");
}

static bool check_files(Wrapper *w)
{
    const Options *options = w->build->options;
    Diag *diag = w->build->diag;
    Text text;

    EACH(header, options->wrapped) {
        if (!read_file(header, &text))
            diag_error(diag, NOWHERE, "cannot read '%s': %s", header, strerror(errno));
        else if (strpbrk(resolved(header), "\"\n"))
            diag_error(diag, NOWHERE, "#include cannot name '%s'; rename it", resolved(header));
        PUSH(w->headers, resolved(header));
    }
    if (read_file(options->output, &text) && !is_unedited(string_of(&text)))
        diag_error(diag, NOWHERE,
                   "'%s' has text that --wrap did not write; remove it, or name another output",
                   options->output);
    return diag->errors == 0;
}

static bool find_macros(const Wrapper *w)
{
    Text probes = {0};

    put(&probes, wrapping_text(w->headers, (Candidates){0}));
    EACH(candidate, w->candidates)
        putf(&probes, "#ifdef %s\nuf_macro_%d;\n#endif\n", candidate->prototype.name, candidate_at);
    const Source *answers = preprocessed(w, string_of(&probes));
    const char *first = answers ? strstr(answers->text, "uf_macro_") : NULL;
    EACH(candidate, w->candidates)
        candidate->is_macro = first && strstr(first, format("uf_macro_%d;", candidate_at));
    return answers != NULL;
}

static bool find_candidates(Wrapper *w)
{
    Source *headers = preprocessed(w, wrapping_text(w->headers, (Candidates){0}));
    Prototypes prototypes =
        headers ? list_prototypes(headers, &w->reading, w->build->diag) : (Prototypes){0};

    EACH(prototype, prototypes) {
        Candidate *candidate = NEW(Candidate);
        *candidate = (Candidate){.prototype = prototype, .is_generalized = true};
        PUSH(w->candidates, candidate);
    }
    if (headers && prototypes.count == 0 && w->build->diag->errors == 0)
        diag_error(w->build->diag, NOWHERE, "'%s' declares no function",
                   w->build->options->wrapped.items[0]);
    return w->candidates.count > 0 && find_macros(w);
}

bool wrap_library(Build *build)
{
    const char *output = build->options->output;
    Wrapper w = {.build = build};
    Strings paths = {0}, includes = {0};

    /* A pattern like *.c may take in the output of an earlier run. */
    EACH(path, build->options->sources)
        if (!equal(resolved(path), resolved(output)))
            PUSH(paths, path);
    const char *draft = check_files(&w) ? draft_for(output, build->diag) : NULL;
    if (!draft || !preprocess(build, paths, &w.library))
        return false;
    w.reading = reading_options(build, w.library);
    if (!find_candidates(&w) || !guess_annotations(&w) || !settle_targets(&w))
        return false;

    EACH(header, w.headers)
        PUSH(includes, path_from(resolved(directory_of(output)), header));
    const char *summary = summary_of(w.candidates);
    const char *text = format("%s\n/*\n%s*/\n", wrapping_text(includes, w.candidates), summary);
    if (!write_draft(draft, sealed(text), build->diag) || !publish_drafts(build->diag))
        return false;
    fputs(summary, stdout);
    return true;
}
