/* Usage: proflint_bench_validate FILE COUNT
 *
 * Validates a healthy file COUNT times with the default options and one report, as the library
 * advises, and prints the CPU seconds that this took. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "proflint.h"

static void require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "proflint_bench_validate: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    require(argc == 3, "its arguments are FILE COUNT");
    FILE *file = fopen(argv[1], "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "the file cannot be read");
    long size = ftell(file);
    require(size > 0 && fseek(file, 0, SEEK_SET) == 0, "the file is empty, or no regular one");
    char *data = malloc((size_t)size);
    require(data && fread(data, (size_t)size, 1, file) == 1, "the file cannot be read");
    fclose(file);

    proflint_report *report = proflint_report_new();
    require(report != NULL, "out of memory");
    clock_t start = clock();
    for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--)
        require(proflint_validate(report, NULL, data, (size_t)size) == PROFLINT_OK &&
                    proflint_report_ok(report),
                "the file is not healthy");
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    proflint_report_free(report);
    free(data);
    return EXIT_SUCCESS;
}
