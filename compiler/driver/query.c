#include "driver/query.h"

#include "base/file.h"
#include "base/process.h"

#include <sys/mman.h>
#include <unistd.h>

/* The answer goes to a file in memory, so that --libs needs no directory to write in. */
Strings ask(Strings tool, Strings arguments, bool verbose)
{
    int file = find_program(tool.items[0]) ? memfd_create("answer", 0) : -1;
    Command command = {.output = format("/proc/self/fd/%d", file)};
    Text text = {0};

    if (file < 0)
        return (Strings){0};
    push_all(&command.words, tool);
    push_all(&command.words, arguments);
    run_commands((Commands){&command, 1, 1}, verbose, &(Diag){.stream = stderr});
    read_file(command.output, &text);
    close(file);
    return split(string_of(&text), "\r\n");
}
