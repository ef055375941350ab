#include "fuzz/checks/promises.h"
#include "fuzz/seeds.h"
#include "support/flamegraph.h"

static void run(bytes input)
{
    check_file("parca", input);
    proflint_options *options = options_for("parca");
    check_conversion(examine(options, input), (terms){options, options_for(NULL), false});
}

static bytes generate(dice *d)
{
    graph tree = roll_graph(d);
    return write_graph(tree, roll_form(d));
}

static void seed(sow_function *sow)
{
    sow_examples("parca", false, sow);
    sow_examples("parca", true, sow);
    sow_generated(40, generate, sow);
}

const fuzz_target parca_target = {"parca", run, seed};
