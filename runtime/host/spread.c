/* A long marked loop is cut into segments, by its length alone. Each has partial results of its
 * own, which are folded in order. So the bits are the same on any number of threads. */
#include "host/spread.h"

#include "host/share.h"
#include "plan/tuning.h"

#include <stdlib.h>

static _Thread_local int allowed = 1;

int uf_spread_over(int threads)
{
    int before = allowed;

    allowed = threads;
    return before;
}

typedef struct segments {
    const uf_marked_loop *loop;
    int64_t count, length; /* the last also has what is left over */
    char *partials;
    int64_t pitch;
} segments;

static void cut(segments *s)
{
    const uf_marked_loop *loop = s->loop;
    double least = UF_SEGMENT_CYCLES + UF_PARTIAL_CYCLES_PER_BYTE * (double)loop->partial_bytes;
    double worth = loop->cycles / least;
    int64_t most = uf_min(UF_ENOUGH_TASKS, UF_MOST_COPIED_BYTES / uf_max(loop->partial_bytes, 1));
    int64_t count = worth < (double)most ? (int64_t)worth : most;

    s->length =
        uf_divide_up(uf_divide_up(loop->trips, uf_max(count, 1)), loop->grain) * loop->grain;
    s->count = loop->trips / s->length;
    s->pitch = uf_divide_up(loop->partial_bytes, UF_CACHE_LINE) * UF_CACHE_LINE;
}

static void run_segment(const segments *s, int64_t i, char *partials)
{
    int64_t end = i + 1 < s->count ? (i + 1) * s->length : s->loop->trips;

    s->loop->run(s->loop->variables, i * s->length, end, partials);
}

/* An interrupt must wait, since the code after the loop counts on all of it having run. */
static uf_failure run_segments(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    const segments *s = context;

    (void)pace;
    for (int64_t i = first; i < end; i++)
        run_segment(s, i, s->partials + i * s->pitch);
    return (uf_failure){0};
}

bool uf_spread(const uf_marked_loop *loop)
{
    segments s = {.loop = loop};
    int threads = allowed;

    if (loop->trips < 2 * loop->grain || loop->partial_bytes < 0 || (threads == 1 && !loop->rounds))
        return false;
    cut(&s);
    size_t bytes = (size_t)(s.pitch * (threads == 1 ? 1 : s.count) + UF_CACHE_LINE);
    if (s.count < 2 || !(s.partials = aligned_alloc(UF_CACHE_LINE, bytes)))
        return false;

    if (threads != 1) {
        double each = loop->cycles * UF_PICOSECONDS_PER_CYCLE / (double)s.count;
        allowed = 1; /* for any marked loop within */
        (void)uf_share(&(uf_work){run_segments, &s, s.count, 1, each, UF_LOOP_UNEVEN, {0}},
                       threads);
        allowed = threads;
    }
    for (int64_t i = 0; i < s.count; i++) {
        char *partials = threads == 1 ? s.partials : s.partials + i * s.pitch;
        if (threads == 1)
            run_segment(&s, i, partials);
        if (loop->fold)
            loop->fold(loop->variables, partials);
    }
    free(s.partials);
    return true;
}
