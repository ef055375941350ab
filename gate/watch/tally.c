#include "gate/watch/tally.h"

const uint64_t time_bounds[] = {100,   250,   500,    1000,   2500,   5000,    10000,
                                25000, 50000, 100000, 250000, 500000, 1000000, 2500000};

const char *const outcome_names[] = {
    [OUTCOME_HEALTHY] = "healthy", [OUTCOME_FAULTY] = "faulty",   [OUTCOME_MENDED] = "mended",
    [OUTCOME_PARTIAL] = "partial", [OUTCOME_REFUSED] = "refused", [OUTCOME_UNCHECKED] = "unchecked",
    [TURNED_AWAY] = "turned_away",
};

const char *const lapse_names[] = {
    [LAPSE_NONE] = "none", [LAPSE_TOO_LARGE] = "too_large", [LAPSE_NO_ROOM] = "no_room",
    [LAPSE_BUSY] = "busy", [LAPSE_TIMEOUT] = "timeout",     [LAPSE_FAILED] = "failed",
};

const char *const ending_names[] = {
    [ENDING_ACCEPTED] = "accepted",           [ENDING_DECLINED] = "declined",
    [ENDING_OTHER_REPLY] = "other_reply",     [ENDING_NO_REPLY] = "no_reply",
    [ENDING_NOT_FORWARDED] = "not_forwarded", [ENDING_ABANDONED] = "abandoned",
};

const char *const severity_names[] = {
    [PROFLINT_NOTE] = "note",
    [PROFLINT_WARNING] = "warning",
    [PROFLINT_ERROR] = "error",
};

const char *const fate_names[] = {
    [FATE_MENDED] = "mended",
    [FATE_FORWARDED] = "forwarded",
    [FATE_BATCH_SPLIT] = "batch split",
    [FATE_REFUSED] = "refused",
};

size_t first_route(const watch *self)
{
    return self->sources->kafka ? PROFLINT_ROUTE_RECORD : PROFLINT_ROUTE_INGEST;
}

size_t end_of_routes(const watch *self)
{
    return self->sources->kafka ? ROUTE_COUNT : PROFLINT_ROUTE_RECORD;
}

uint64_t count_uploads(const watch *self, size_t result)
{
    uint64_t count = 0;
    for (size_t route = 0; route < ROUTE_COUNT; route++)
        count += self->routes[route].uploads[result];
    return count;
}

/* The upstream has no say: only traffic shows that it is back, and an unready gate gets none. */
const char *why_unready(const watch *self)
{
    if (*self->sources->is_draining)
        return "draining";
    if (self->sources->checks->workers == 0)
        return "no worker is running";
    return self->sources->kafka ? self->sources->kafka->trouble : NULL;
}

bool seems_reachable(const upstream_counts *counts)
{
    return !counts || counts->is_reachable || counts->failed == 0;
}
