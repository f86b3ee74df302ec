#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_RUNNING = 16 };

static volatile sig_atomic_t running[MAX_RUNNING]; /* process ids; 0 in a free slot */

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

static bool finish(const Command *command, int slot, Diag *diag)
{
    int status = 0;
    pid_t waited;

    do
        waited = waitpid(running[slot], &status, 0);
    while (waited < 0 && errno == EINTR);
    running[slot] = 0;
    if (WIFSIGNALED(status))
        diag_error(diag, NOWHERE, "'%s' was ended by signal %d", command->words.items[0],
                   WTERMSIG(status));
    return waited > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int run_commands(Commands commands, bool verbose, Diag *diag)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    int width = processors < 1 ? 1 : processors > MAX_RUNNING ? MAX_RUNNING : (int)processors;
    int started = 0, finished = 0, failed = -1;

    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no status to wait for */
    while (finished < started || (failed < 0 && started < commands.count)) {
        if (failed < 0 && started < commands.count && started - finished < width) {
            if (start(&commands.items[started], started % width, verbose, diag))
                started++;
            else
                failed = started;
            continue;
        }
        if (!finish(&commands.items[finished], finished % width, diag) && failed < 0)
            failed = finished;
        finished++;
    }
    return failed;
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
    for (int slot = 0; slot < MAX_RUNNING; slot++)
        if (running[slot] > 0 && kill(running[slot], SIGTERM) == 0)
            waitpid(running[slot], NULL, 0);
}
