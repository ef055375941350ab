/* Usage: proflint_bench_validate FILE COUNT
 *
 * Validates a healthy file COUNT times with the default options and one report, as the library
 * advises, and prints the CPU seconds that this took. */
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"
#include "proflint.h"

int main(int argc, char **argv)
{
    require(argc == 3, "usage", "proflint_bench_validate FILE COUNT");
    contents file = read_file(argv[1]);
    proflint_report *report = proflint_report_new();
    require(report != NULL, argv[0], "out of memory");
    double start = seconds_now();
    for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--)
        require(proflint_validate(report, NULL, file.data, file.size) == PROFLINT_OK &&
                    proflint_report_ok(report),
                argv[1], "it is not healthy");
    printf("%f\n", seconds_now() - start);
    proflint_report_free(report);
    free(file.data);
    return EXIT_SUCCESS;
}
