/* proflint-gate: the program that `proflint gate` and `proflint listen` become, and that the
 * gate's workers are. */
#include <signal.h>
#include <string.h>

#include "cli/help.h"
#include "gate/check/process.h"
#include "gate/check/work.h"
#include "gate/listen/run.h"
#include "gate/run/life.h"

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (is_worker(argc, argv)) {
        set_worker_apart();
        return work_for_gate(SOCKET_TO_GATE) ? EXIT_CLEAN : EXIT_TROUBLE;
    }

    occupy_closed_streams();
    if (argc > 1 && strcmp(argv[1], "listen") == 0)
        return (int)close_output(run_listen(argc, argv));
    plan *first = parse_plan(argv);
    if (!first)
        return EXIT_TROUBLE;
    exit_code code = EXIT_CLEAN;
    if (find_setting(&first->parsed.settings, HELP))
        print_help(stdout, first->parsed.command);
    else if (find_setting(&first->parsed.settings, VERSION))
        print_version();
    else if (complete_plan(first, NULL))
        return (int)run_gate(first, argv);
    else
        code = EXIT_TROUBLE;
    free_plan(first);
    return (int)close_output(code);
}
