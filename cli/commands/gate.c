#include "cli/commands/gate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/paths.h"

static char program_name[] = "proflint-gate";

#ifdef WITHOUT_GATE
static const char absence[] = "the gate was left out of this build (-DPROFLINT_GATE=OFF)";
#else
static const char absence[] = "the gate is not installed";
#endif

/* Where the gate of this very installation would be, or NULL. */
static char *path_beside_self(const char *called_as)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self && strchr(called_as, '/'))
        self = realpath(called_as, NULL);
    char *path = self ? format_text("%.*s%s", (int)folder_length(self), self, program_name) : NULL;
    free(self);
    return path;
}

exit_code become_gate(const arguments *parsed, char **words)
{
    char *beside = path_beside_self(words[0]);
    char *program = beside && access(beside, F_OK) == 0 ? beside : program_name;

    size_t position = 1;
    while (words[position] != parsed->command_word)
        position++;
    char *command_word = words[position];
    memmove((void *)(words + 2), (void *)(words + 1), (position - 1) * sizeof *words);
    words[1] = command_word;
    words += parsed->command->id == GATE;
    words[0] = program;
    execvp(program, words);

    /* A folder of PATH that cannot be searched gives EACCES. */
    if (program == program_name && (errno == ENOENT || errno == EACCES))
        complain("%s: there is no %s to run beside proflint or on PATH", absence, program_name);
    else
        complain("cannot run %s: %s", program, strerror(errno));
    free(beside);
    return EXIT_TROUBLE;
}
