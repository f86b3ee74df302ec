/* The text of the file that --wrap writes. */
#include "driver/wrap.h"

#include <stdlib.h>

static const char SEAL[] = "/* Until this file is edited, --wrap may write it again: ";

enum { WIDTH = 100 };

/* Lines of at most WIDTH, as far as the words allow. Each after the first starts with `indent`. */
static const char *folded(const char *start, const char *words, const char *indent)
{
    Strings list = split(comment_text(words, " "), " ");
    size_t column = strlen(start);
    Text text = {0};

    put(&text, start);
    EACH(word, list) {
        bool is_full = word_at > 0 && column + 1 + strlen(word) > WIDTH - strlen(" */");
        const char *gap = is_full ? format("\n%s", indent) : word_at > 0 ? " " : "";
        putf(&text, "%s%s", gap, word);
        column = (is_full ? 0 : column) + strlen(gap) + strlen(word);
    }
    return string_of(&text);
}

static const char *annotation_of(const Candidate *candidate)
{
    bool is_generalized =
        candidate->is_generalized || (candidate->fields && candidate->fields_need_blocks);
    Strings options = {0};

    if (candidate->fields)
        PUSH(options, candidate->fields);
    push_all(&options, candidate->options);
    if (candidate->reach == HOST_ONLY || candidate->reach == CPU_ONLY)
        PUSH(options,
             candidate->reach == CPU_ONLY ? "targets = (cpu)" : "targets = (cpu, parallel)");
    return format("UF_%sVECTORIZE(%s)", is_generalized ? "GU" : "", join(options, ", "));
}

static const char *declaration_of(const Candidate *candidate)
{
    Prototype p = candidate->prototype;
    return format(candidate->is_macro ? "%s(%s)(%s)" : "%s%s(%s)", p.result, p.name, p.parameters);
}

const char *wrapping_text(Strings headers, Candidates candidates)
{
    Text text = {0};

    put(&text, "/* Written by ufuncc --wrap, and yours to edit. Check each direction, and add "
               "`status` where a\n"
               " * result is an error code that should stop the call. */\n");
    EACH(header, headers)
        putf(&text, "#include \"%s\"\n", header);
    put(&text, "#include <ufunc.h>\n");
    EACH(candidate, candidates) {
        const char *annotation = annotation_of(candidate), *prototype = declaration_of(candidate);
        put(&text, "\n");
        if (candidate->reach == LEFT_OUT) {
            putf(&text, "%s.\n%s\n%s;\n*/\n",
                 folded("/* Left out: ", candidate->setback.detail, " * "), annotation,
                 comment_text(prototype, " "));
            continue;
        }
        if (candidate->reach != ALL_OF_THEM)
            putf(&text, "%s. */\n",
                 folded("/* Not on every target: ", candidate->setback.detail, " * "));
        putf(&text, "%s\n%s;\n", annotation, prototype);
    }
    return string_of(&text);
}

typedef struct Tally {
    const char *cause;
    int count;
} Tally;

static int by_count(const void *a, const void *b)
{
    const Tally *one = a, *other = b;
    return one->count != other->count ? other->count - one->count
                                      : strcmp(one->cause, other->cause);
}

static void put_causes(Text *text, Candidates candidates, bool are_left_out)
{
    LIST(Tally) tallies = {0};

    EACH(candidate, candidates) {
        if (candidate->reach == ALL_OF_THEM || (candidate->reach == LEFT_OUT) != are_left_out)
            continue;
        int i = 0;
        while (i < tallies.count && !equal(tallies.items[i].cause, candidate->setback.cause))
            i++;
        if (i == tallies.count)
            PUSH(tallies, {candidate->setback.cause, 0});
        tallies.items[i].count++;
    }
    if (tallies.count == 0)
        return;
    qsort(tallies.items, (size_t)tallies.count, sizeof(Tally), by_count);
    putf(text, "%s:\n", are_left_out ? "Left out" : "Not on every target");
    EACH(tally, tallies)
        putf(text, "%s\n", folded(format("%6d  ", tally.count), tally.cause, "        "));
}

const char *summary_of(Candidates candidates)
{
    int counts[LEFT_OUT + 1] = {0};
    Text text = {0};

    EACH(candidate, candidates)
        counts[candidate->reach]++;
    putf(&text, "Functions: %d. On every target: %d. On the host only: %d. Left out: %d.\n",
         candidates.count, counts[ALL_OF_THEM], counts[HOST_ONLY] + counts[CPU_ONLY],
         counts[LEFT_OUT]);
    put_causes(&text, candidates, false);
    put_causes(&text, candidates, true);
    return string_of(&text);
}

/* A checkout may change the line endings, which is no edit. */
static const char *seal_for(const char *text, size_t length)
{
    uint32_t sum = 0;

    for (size_t i = 0; i < length; i++)
        sum = text[i] == '\r' ? sum : sum * 31 + (unsigned char)text[i];
    return format("%s%08x */", SEAL, sum);
}

const char *sealed(const char *text)
{
    return format("%s%s\n", text, seal_for(text, strlen(text)));
}

bool is_unedited(const char *text)
{
    const char *at = strstr(text, SEAL), *seal = at ? seal_for(text, (size_t)(at - text)) : NULL;

    if (!seal || !starts_with(at, seal))
        return !*text;
    at += strlen(seal);
    return !at[strspn(at, "\r\n")];
}
