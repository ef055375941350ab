#include "targets/catalogue.h"

extern const pl_target pl_target_pprof;
extern const pl_target pl_target_pgo;
extern const pl_target pl_target_pyroscope;
extern const pl_target pl_target_parca;
extern const pl_target pl_target_perfetto;
extern const pl_target pl_target_otel;
extern const pl_target pl_target_profcheck;

const pl_target *const pl_all_targets[PL_TARGET_END] = {
    [PL_PPROF_TOOL] = &pl_target_pprof,    [PL_PGO] = &pl_target_pgo,
    [PL_PYROSCOPE] = &pl_target_pyroscope, [PL_PARCA] = &pl_target_parca,
    [PL_PERFETTO] = &pl_target_perfetto,   [PL_OTEL] = &pl_target_otel,
    [PL_PROFCHECK] = &pl_target_profcheck,
};

pl_target_id pl_target_named(pl_str name)
{
    for (pl_target_id id = PL_NO_TARGET + 1; id < PL_TARGET_END; id++)
        if (pl_str_is(name, pl_all_targets[id]->name))
            return id;
    return PL_NO_TARGET;
}
