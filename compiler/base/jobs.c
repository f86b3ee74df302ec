#include "base/jobs.h"

#include "base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int most_tokens;
static int server = -1;        /* a pipe with a byte for each free token */
static char tokens[MOST_JOBS]; /* Make wants the same bytes back */
static volatile sig_atomic_t held;

/* Make names a pipe by its path, or by two descriptors, which it closes for most commands. Opening
 * it afresh lets us read without waiting, and leaves Make's own end as it was. */
static int open_jobserver(void)
{
    static const char FLAG[] = "--jobserver-auth=";
    Strings flags = split(getenv("MAKEFLAGS") ? getenv("MAKEFLAGS") : "", " ");
    const char *path = "";
    struct stat facts[2];

    EACH(flag, flags) {
        Strings ends = split(starts_with(flag, FLAG) ? flag + strlen(FLAG) : "", ",");
        if (ends.count == 1 && starts_with(ends.items[0], "fifo:"))
            path = ends.items[0] + strlen("fifo:");
        else if (ends.count == 2 &&
                 stat(format("/proc/self/fd/%s", ends.items[1]), &facts[1]) == 0 &&
                 stat(format("/proc/self/fd/%s", ends.items[0]), &facts[0]) == 0 &&
                 facts[0].st_ino == facts[1].st_ino)
            path = format("/proc/self/fd/%s", ends.items[0]);
    }
    bool is_pipe = stat(path, &facts[0]) == 0 && S_ISFIFO(facts[0].st_mode);
    return is_pipe ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

void allow_jobs(int count)
{
    cpu_set_t processors;

    if (count == 0 && (server = open_jobserver()) >= 0)
        count = MOST_JOBS;
    if (count == 0)
        count =
            sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
    most_tokens = (count < MOST_JOBS ? count : MOST_JOBS) - 1;
}

bool take_token(void)
{
    if (held >= most_tokens || (server >= 0 && read(server, &tokens[held], 1) != 1))
        return false;
    held++;
    return true;
}

bool await_token(void)
{
    enum { MILLISECONDS = 10 };

    if (server < 0 || held >= most_tokens)
        return false;
    poll(&(struct pollfd){server, POLLIN, 0}, 1, MILLISECONDS);
    return true;
}

void keep_tokens(int count)
{
    while (held > count && held > 0) {
        held--;
        if (server >= 0 && write(server, &tokens[held], 1) != 1)
            return;
    }
}
