#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void fail(const char *subject, const char *complaint)
{
    fprintf(stderr, "%s: %s\n", subject, complaint);
    exit(EXIT_FAILURE);
}

contents read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path, "it cannot be read");
    long size = ftell(file);
    require(size > 0 && fseek(file, 0, SEEK_SET) == 0, path, "it is empty, or no regular file");
    char *data = malloc((size_t)size);
    require(data && fread(data, (size_t)size, 1, file) == 1, path, "it cannot be read");
    fclose(file);
    return (contents){data, (size_t)size};
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}
