#include "base/process.h"

#include "base/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t running[MOST_JOBS]; /* process ids; 0 in a free slot */

static bool start(const Command *command, int slot, bool verbose, Diag *diag)
{
    posix_spawn_file_actions_t actions;
    Strings words = {0};
    pid_t child;

    if (verbose)
        fprintf(diag->stream, "%s\n", join(command->words, " "));
    fflush(NULL);
    push_all(&words, command->words);
    PUSH(words, NULL);
    posix_spawn_file_actions_init(&actions);
    if (command->output) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command->output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    int error =
        posix_spawnp(&child, words.items[0], &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        diag_error(diag, NOWHERE, "cannot run '%s': %s", words.items[0], strerror(error));
        return false;
    }
    running[slot] = child;
    return true;
}

typedef struct Batch {
    Commands commands;
    int in_slot[MOST_JOBS];   /* the number of each command that is running */
    bool is_first[MOST_JOBS]; /* or rather, its `first` is */
    bool verbose;
    int started, finished;
    int failed; /* the number of the first that has, or -1 */
} Batch;

static void note_failure(Batch *batch, int number)
{
    if (batch->failed < 0 || number < batch->failed)
        batch->failed = number;
}

static void start_next(Batch *batch, Diag *diag)
{
    const Command *command = &batch->commands.items[batch->started];
    int slot = 0;

    while (running[slot])
        slot++;
    batch->in_slot[slot] = batch->started;
    batch->is_first[slot] = command->first != NULL;
    if (start(command->first ? command->first : command, slot, batch->verbose, diag))
        batch->started++;
    else
        note_failure(batch, batch->started);
}

/* Starts the command of a slot, whose `first` has worked. */
static bool go_on(Batch *batch, int slot, Diag *diag)
{
    const Command *command = &batch->commands.items[batch->in_slot[slot]];
    Strings words = command->first->words;

    batch->is_first[slot] = false;
    return command->revise(words.items[words.count - 1], diag) &&
           start(command, slot, batch->verbose, diag);
}

/* Takes note of a command that has ended, if any has. */
static void finish_one(Batch *batch, bool waits, Diag *diag)
{
    int status = 0;
    pid_t ended = waitpid(-1, &status, waits ? 0 : WNOHANG);
    bool are_all_gone = ended < 0 && errno != EINTR;

    for (int slot = 0; slot < MOST_JOBS; slot++) {
        if (!running[slot] || (running[slot] != ended && !are_all_gone))
            continue;
        running[slot] = 0;
        if (WIFSIGNALED(status))
            diag_error(diag, NOWHERE, "'%s' was ended by signal %d",
                       batch->commands.items[batch->in_slot[slot]].words.items[0],
                       WTERMSIG(status));
        bool worked = !are_all_gone && WIFEXITED(status) && WEXITSTATUS(status) == 0;
        if (worked && batch->is_first[slot] && batch->failed < 0)
            worked = go_on(batch, slot, diag);
        if (!worked)
            note_failure(batch, batch->in_slot[slot]);
        batch->finished += !running[slot];
    }
}

/* The cursor goes back to the start of the line, so that whatever comes next covers it. */
static void show_progress(const Batch *batch, Diag *diag)
{
    fputs("\033[K", diag->stream);
    if (batch->finished < batch->commands.count && batch->failed < 0)
        fprintf(diag->stream, "ufuncc: %d of %d files done\r", batch->finished,
                batch->commands.count);
}

int run_commands(Commands commands, bool verbose, Diag *diag)
{
    enum { QUIET_SECONDS = 2 };
    Batch batch = {.commands = commands, .verbose = verbose, .failed = -1};
    bool has_terminal = commands.count > 1 && !verbose && isatty(fileno(diag->stream));
    time_t began = time(NULL);
    int shown = 0;

    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no status to wait for */
    for (;;) {
        bool has_more = batch.failed < 0 && batch.started < commands.count;
        int busy = batch.started - batch.finished;
        keep_tokens(busy - 1);
        if (has_more && (busy == 0 || take_token()))
            start_next(&batch, diag);
        else if (busy > 0)
            finish_one(&batch, !(has_more && await_token()), diag);
        else
            return batch.failed;
        if (has_terminal && batch.finished > shown && time(NULL) - began >= QUIET_SECONDS) {
            show_progress(&batch, diag);
            shown = batch.finished;
        }
    }
}

static bool is_program(const char *path)
{
    struct stat facts;
    return access(path, X_OK) == 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

const char *find_program(const char *program)
{
    const char *path = getenv("PATH");

    if (strchr(program, '/'))
        return is_program(program) ? program : NULL;
    Strings directories = split(path ? path : "/usr/bin:/bin", ":");
    EACH(directory, directories) {
        const char *candidate = format("%s/%s", directory, program);
        if (is_program(candidate))
            return candidate;
    }
    return NULL;
}

void stop_commands(void)
{
    for (int slot = 0; slot < MOST_JOBS; slot++)
        if (running[slot] > 0 && kill(running[slot], SIGTERM) == 0)
            waitpid(running[slot], NULL, 0);
    keep_tokens(0);
}
