#include "fuzz/checks/promises.h"
#include "fuzz/checks/reader.h"
#include "fuzz/seeds.h"
#include "support/faults.h"
#include "support/generate.h"

static void run(bytes input)
{
    check_pprof_reader(input);
    check_file("pprof", input);
}

static bytes generate(dice *d)
{
    return one_in(d, 2) ? generate_payload(d) : generate_faulty_profile(d, one_in(d, 3)).input;
}

static void seed(sow_function *sow)
{
    sow_examples("pprof", false, sow);
    sow_generated(40, generate, sow);
}

const fuzz_target pprof_target = {"pprof", run, seed};
