/* Usage: proflint_bench_upload RUNS FILE...
 *
 * Times small gzip profiles in three ways, which take turns: inflated by libdeflate alone, given to
 * proflint_validate(), and opened and validated as the body of a request to /ingest. The report and
 * the upload are reused, as the library advises.
 *
 * A line has, between tabs: the file, its size, the three medians in microseconds of CPU time, and
 * the allocations of one warm upload, by the way that makes most. */
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

#include "allocations.h"
#include "measure.h"
#include "proflint.h"

enum {
    BATCH = 100,
    WAYS = 3,
};

static struct libdeflate_decompressor *inflater;
static proflint_report *report;
static proflint_upload *upload;

static bool inflate(contents body)
{
    static char plain[1 << 20];
    size_t size;
    return libdeflate_gzip_decompress(inflater, body.data, body.size, plain, sizeof plain, &size) ==
           LIBDEFLATE_SUCCESS;
}

static bool validate(contents body)
{
    return proflint_validate(report, NULL, body.data, body.size) == PROFLINT_OK &&
           proflint_report_sample_count(report) > 0;
}

static bool validate_request(contents body)
{
    return proflint_upload_open(upload, NULL, "/ingest?name=shop&format=pprof",
                                "application/octet-stream", "", body.data,
                                body.size) == PROFLINT_OK &&
           proflint_upload_validate(upload, 0, report, NULL) == PROFLINT_OK &&
           proflint_report_sample_count(report) > 0;
}

static double microseconds_of(bool (*way)(contents), contents body, const char *path)
{
    double start = seconds_now();
    for (int i = 0; i < BATCH; i++)
        require(way(body), path, "it is no gzip profile with samples");
    return (seconds_now() - start) * 1e6 / BATCH;
}

static void measure(const char *path, size_t runs)
{
    bool (*const ways[WAYS])(contents) = {inflate, validate, validate_request};
    size_t cold = allocation_count();
    contents body = read_file(path);
    require(allocation_count() > cold, path, "allocations are not being counted");
    for (int way = 0; way < WAYS; way++)
        microseconds_of(ways[way], body, path);

    double times[WAYS][MOST_RUNS];
    size_t most = 0;
    for (size_t run = 0; run < runs; run++) {
        for (int way = 0; way < WAYS; way++) {
            size_t before = allocation_count();
            times[way][run] = microseconds_of(ways[way], body, path);
            if (allocation_count() - before > most)
                most = allocation_count() - before;
        }
    }
    printf("%s\t%zu", base_name(path), body.size);
    for (int way = 0; way < WAYS; way++)
        printf("\t%f", median(times[way], runs));
    printf("\t%f\n", (double)most / BATCH);
    free(body.data);
}

int main(int argc, char **argv)
{
    size_t runs = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    require(runs > 0 && runs <= MOST_RUNS, "usage", "proflint_bench_upload RUNS FILE...");
    inflater = libdeflate_alloc_decompressor();
    report = proflint_report_new();
    upload = proflint_upload_new();
    require(inflater && report && upload, argv[0], "out of memory");
    for (int i = 2; i < argc; i++)
        measure(argv[i], runs);
    proflint_upload_free(upload);
    proflint_report_free(report);
    libdeflate_free_decompressor(inflater);
    return EXIT_SUCCESS;
}
