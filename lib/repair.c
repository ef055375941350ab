/* A repair goes in rounds: read, check and fix, write. The last round is the one that finds nothing
 * to fix, so it is at once the check of the output and the proof that a second repair would change
 * nothing. */
#include "base/utf8.h"
#include "lib/pipeline.h"
#include "proto/encode.h"

enum {
    MOST_ROUNDS = 8, /* two are usual, and three where one fix makes work for an earlier rule */
};

typedef struct repair {
    pl_workspace *space;
    const proflint_options *options;
    pl_result *result;
    pl_ledger ledger;
    pl_findings of_input;
    bool must_rewrap;
} repair;

static void refuse(repair *job, const char *reason)
{
    pl_result *result = job->result;
    result->refusal = reason;
    result->is_rewritten = false;
    result->fixes.count = 0;
    result->totals.count = 0;
    result->findings.count = 0;
    pl_list_findings(result, job->of_input, &job->space->arena);
}

static bool is_blocking(const pl_finding *finding)
{
    if (finding->is_fixed)
        return false;
    return finding->is_hidden ? finding->kind->traits & PL_REFUSED
                              : finding->shown.severity == PROFLINT_ERROR;
}

/* Marks the findings that rule out an output, and says why; NULL if none does. */
static const char *find_blockers(pl_arena *arena, pl_findings findings)
{
    pl_buffer reason = {.arena = arena};
    for (size_t i = 0; i < findings.count; i++) {
        proflint_finding *shown = &findings.items[i]->shown;
        if (!is_blocking(findings.items[i]))
            continue;
        findings.items[i]->is_hidden = false;
        shown->blocks = true;
        pl_append_format(&reason, "%s%s ", reason.size > 0 ? "; " : "", shown->rule);
        if (shown->needs)
            pl_append_format(&reason, "needs %s", shown->needs);
        else
            pl_append_text(&reason, "has no fix for this input");
    }
    return reason.size > 0 ? pl_buffer_text(&reason) : NULL;
}

/* A later round's fix is counted with the same fix of an earlier one. Otherwise it has no place,
 * since it was found in bytes that nobody will see. */
static void record_fix(repair *job, pl_finding *finding)
{
    pl_findings *fixes = &job->result->fixes;
    if (job->result->is_rewritten) {
        for (size_t i = 0; i < fixes->count; i++) {
            pl_finding *earlier = fixes->items[i];
            if (earlier->kind == finding->kind && earlier->place.table == finding->place.table) {
                earlier->shown.count += finding->shown.count;
                return;
            }
        }
        finding->shown.path = "";
        finding->shown.offset = 0;
        finding->has_offset = false;
    }
    PL_PUSH(&job->space->arena, *fixes) = finding;
}

/* Returns whether any of the fixes changed the payload. */
static bool record_fixes(repair *job, pl_findings findings)
{
    bool has_changed = false;
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        if (!finding->is_fixed)
            continue;
        record_fix(job, finding);
        if (finding->kind->traits & PL_REWRAPS)
            job->must_rewrap = true;
        else
            has_changed = true;
    }
    return has_changed;
}

static void list_remaining(repair *job, pl_findings of_output)
{
    pl_arena *arena = &job->space->arena;
    pl_findings remaining = {0};
    for (size_t i = 0; job->result->is_rewritten && i < job->of_input.count; i++) {
        pl_finding *finding = job->of_input.items[i];
        if (!finding->is_fixed && (finding->kind->traits & PL_LINGERS))
            PL_PUSH(arena, remaining) = finding;
    }
    for (size_t i = 0; i < of_output.count; i++)
        if (!of_output.items[i]->is_fixed)
            PL_PUSH(arena, remaining) = of_output.items[i];
    pl_list_findings(job->result, remaining, arena);
}

static const char *refuse_loss(repair *job, const proflint_total *total)
{
    for (size_t i = 0; i < job->of_input.count; i++) {
        pl_finding *finding = job->of_input.items[i];
        finding->shown.blocks = finding->is_fixed && finding->shown.fix == PROFLINT_FIX_LOSSY;
    }
    return pl_format(&job->space->arena,
                     "the lossy fixes would touch %.4g%% of %s/%s, and --max-loss allows %g%%",
                     total->lost_percent, total->type, total->unit, job->options->max_loss);
}

/* Enters the output's totals in the result. Returns why they rule it out, or NULL. */
static const char *balance_ledger(repair *job, const pl_document *output)
{
    pl_arena *arena = &job->space->arena;
    pl_ledger after = pl_open_ledger(output, arena);
    size_t number = 0;
    for (const pl_dataset *data = output->datasets; data < output->datasets + output->dataset_count;
         data++) {
        for (uint32_t profile = 0; profile < data->profiles.count; profile++, number++) {
            pl_span types = data->profiles.sample_types[profile];
            for (uint32_t type = 0; type < types.count; type++) {
                pl_account account = pl_account_of(&job->ledger, number, type);
                pl_sum sum = pl_account_of(&after, number, type).before;
                proflint_total total = {
                    .type = pl_excerpt(arena,
                                       pl_text(data, data->sample_types.name[types.start + type])),
                    .unit = pl_excerpt(arena,
                                       pl_text(data, data->sample_types.unit[types.start + type])),
                    .before = pl_sum_text(arena, account.before),
                    .after = pl_sum_text(arena, sum),
                    .lost = pl_sum_text(arena, account.lost),
                    .lost_percent = pl_sum_percent(account.lost, account.weight),
                };
                if (!pl_sum_equal(sum, account.expected))
                    return pl_format(arena,
                                     "the total of %s would be wrong, which is a bug in proflint",
                                     total.type);
                if (total.lost_percent > job->options->max_loss)
                    return refuse_loss(job, &total);
                PL_PUSH(arena, job->result->totals) = total;
            }
        }
    }
    return NULL;
}

static bool wants_gzip(const repair *job)
{
    if (job->options->compression == PROFLINT_COMPRESS_KEEP)
        return job->result->layer_count > 0 || job->must_rewrap;
    return job->options->compression == PROFLINT_COMPRESS_GZIP;
}

static void wrap_output(repair *job, pl_str input, pl_str payload)
{
    pl_result *result = job->result;
    pl_arena_clear(&job->space->model);
    bool is_same_wrapping = !job->must_rewrap && wants_gzip(job) == (result->layer_count > 0);
    if (!result->is_rewritten && is_same_wrapping)
        result->output = input;
    else if (wants_gzip(job))
        result->output = pl_gzip(&job->space->codecs, &job->space->arena, payload);
    else
        result->output = payload;
    result->changed = result->output.data != input.data;
    result->ok = true;
}

/* The document that the next round starts from: this one, written and read again. */
static pl_document *rewrite(repair *job, const pl_document *document)
{
    pl_workspace *space = job->space;
    pl_str payload = pl_encode(document->datasets, pl_layout_of(document->format),
                               document->payload.size, &space->scratch);
    pl_arena_clear(&space->model);
    pl_arena_clear(&space->payload);
    space->payload = space->scratch;
    space->scratch = (pl_arena){.pool = &space->pool};
    job->result->is_rewritten = true;

    pl_document *next = pl_read_payload(&space->reader, document->format, payload);
    if (wants_gzip(job))
        next->layers[next->layer_count++] = "gzip";
    return next;
}

/* Returns why there is no output, or NULL. */
static const char *run_rounds(repair *job, pl_document *document, pl_str input)
{
    pl_arena *arena = &job->space->arena;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        pl_findings findings =
            pl_examine(job->space, &job->options->settings, document, &job->ledger);
        if (round == 0)
            job->of_input = findings;

        const char *reason = find_blockers(arena, findings);
        for (size_t i = 0; round > 0 && i < findings.count; i++)
            if (findings.items[i]->shown.blocks)
                PL_PUSH(arena, job->of_input) = findings.items[i];
        if (reason)
            return round == 0 ? reason : pl_format(arena, "after the other fixes, %s", reason);
        if (job->options->compression == PROFLINT_COMPRESS_ZSTD)
            return "go tool pprof cannot open a pprof in zstd; choose gzip or none for --compress";

        if (!record_fixes(job, findings)) {
            reason = balance_ledger(job, document);
            if (!reason) {
                list_remaining(job, findings);
                wrap_output(job, input, document->payload);
            }
            return reason;
        }
        document = rewrite(job, document);
    }
    return "the fixes do not settle, which is a bug in proflint";
}

void pl_repair(pl_workspace *space, const proflint_options *options, pl_document *document,
               pl_str input, pl_result *result)
{
    *result = pl_result_for(document);
    result->is_repair = true;
    repair job = {
        .space = space,
        .options = options,
        .result = result,
        .ledger = pl_open_ledger(document, &space->arena),
    };
    const char *reason = run_rounds(&job, document, input);
    if (reason)
        refuse(&job, reason);
}
