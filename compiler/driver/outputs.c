#include "driver/outputs.h"

#include "base/file.h"
#include "base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DRAFTS = 8 };

/* A signal handler has to find these. */
static const char *scratch;
static struct {
    const char *path, *draft;
} drafts[MAX_DRAFTS];
static volatile sig_atomic_t draft_count;

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

/* Reads the directory without allocating, which a signal handler must not do. It has no folders. */
static void remove_scratch(void)
{
    _Alignas(struct dirent64) char entries[4096];
    int directory = open(scratch, O_RDONLY | O_DIRECTORY);
    ssize_t size;

    if (directory < 0)
        return;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): a bare system call */
    while ((size = getdents64(directory, entries, sizeof entries)) > 0)
        for (ssize_t at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen)
            unlinkat(directory, entries + at + offsetof(struct dirent64, d_name), 0);
    close(directory);
    rmdir(scratch);
}

void clean_up(void)
{
    for (; draft_count > 0; draft_count--)
        unlink(drafts[draft_count - 1].draft);
    if (scratch)
        remove_scratch();
    scratch = NULL;
}

static void die(int number)
{
    stop_commands(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it only signals and waits */
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

const char *open_scratch(Diag *diag)
{
    const char *parent = getenv("TMPDIR");
    char *pattern = (char *)format("%s/ufuncc-XXXXXX", parent && *parent ? parent : "/tmp");

    for (int i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        if (signal(FATAL_SIGNALS[i], die) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
    scratch = mkdtemp(pattern);
    if (!scratch)
        diag_error(diag, NOWHERE, "cannot make a directory in '%s': %s", directory_of(pattern),
                   strerror(errno));
    return scratch;
}

const char *draft_for(const char *path, Diag *diag)
{
    const char *draft = format("%s/.ufuncc-%d-%d", directory_of(path), (int)getpid(), draft_count);
    struct stat facts;
    int found = stat(path, &facts);

    if (found == 0 && S_ISDIR(facts.st_mode))
        errno = EISDIR;
    else if (found == 0 &&
             !S_ISREG(facts.st_mode)) /* /dev/null, say, is written and not replaced */
        return path;
    else if ((found == 0 ? access(path, W_OK) == 0 : errno == ENOENT) && write_file(draft, "", 0)) {
        drafts[draft_count].path = path;
        drafts[draft_count].draft = draft;
        draft_count++;
        return draft;
    }
    diag_error(diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    return NULL;
}

bool write_draft(const char *draft, const char *text, Diag *diag)
{
    if (!draft || write_file(draft, text, strlen(text)))
        return true;
    diag_error(diag, NOWHERE, "cannot write in '%s': %s", directory_of(draft), strerror(errno));
    return false;
}

bool publish_drafts(Diag *diag)
{
    sigset_t fatal, before;
    int done = 0;

    sigemptyset(&fatal);
    for (int i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaddset(&fatal, FATAL_SIGNALS[i]);
    sigprocmask(SIG_BLOCK, &fatal, &before);
    /* To Make, no output may look older than another. */
    for (int i = 0; i < draft_count; i++)
        utimensat(AT_FDCWD, drafts[i].draft, NULL, 0);
    while (done < draft_count && rename(drafts[done].draft, drafts[done].path) == 0)
        done++;
    if (done < draft_count)
        diag_error(diag, NOWHERE, "cannot write '%s': %s", drafts[done].path, strerror(errno));
    sigprocmask(SIG_SETMASK, &before, NULL);
    return done == draft_count;
}
