#include "gate/check/trial.h"

#include "cli/console.h"

static proflint_options *options_for_target(const char *target)
{
    proflint_options *options = require(proflint_options_new());
    proflint_options_add_targets(options, target);
    return options;
}

court open_court(void)
{
    return (court){
        .upload = require(proflint_upload_new()),
        .validation = require(proflint_report_new()),
        .repair = require(proflint_report_new()),
        .for_pyroscope = options_for_target("pyroscope"),
        .for_parca = options_for_target("parca"),
    };
}

void close_court(court *self)
{
    proflint_upload_free(self->upload);
    proflint_report_free(self->validation);
    proflint_report_free(self->repair);
    proflint_options_free(self->for_pyroscope);
    proflint_options_free(self->for_parca);
}

static proflint_verdict worst_verdict(const proflint_report *report)
{
    proflint_verdict worst = PROFLINT_VERDICT_ACCEPTED;
    const proflint_judgement *judgement;
    for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
        worst = PL_MAX(worst, judgement->verdict);
    return worst;
}

static bool offers_fix(const proflint_report *report)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (finding->fix != PROFLINT_FIX_NONE && !finding->needs)
            return true;
    return false;
}

/* The gate's own limits are no fault of the upload. */
static lapse lapse_of(proflint_status status, const proflint_report *report)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (strcmp(finding->rule, "input/limit") == 0)
            return LAPSE_TOO_LARGE;
    return status == PROFLINT_OK ? LAPSE_NONE : LAPSE_FAILED;
}

static lapse repair(court *self, size_t item, proflint_options *options, bool mends_warnings)
{
    proflint_options_set_switch(options, PROFLINT_LEAVE_WARNINGS, !mends_warnings);
    return lapse_of(proflint_upload_repair(self->upload, item, self->repair, options),
                    self->repair);
}

/* The fixes of warnings can fail a repair, by costing too much, and an error must not wait for
 * them. */
static void mend(court *self, size_t item, const treatment *how, ruling *ruled)
{
    ruled->has_repair = true;
    ruled->lapse = repair(self, item, how->options, how->mends_warnings);
    if (!ruled->lapse && !proflint_report_ok(self->repair) && how->mends_warnings &&
        ruled->outcome == OUTCOME_FAULTY)
        ruled->lapse = repair(self, item, how->options, false);

    if (proflint_report_changed(self->repair))
        ruled->outcome = OUTCOME_MENDED;
    else if (!proflint_report_ok(self->repair) && ruled->has_error && how->mode == MODE_ENFORCE)
        ruled->outcome = OUTCOME_REFUSED;
}

ruling try_item(court *self, size_t item, const treatment *how, int64_t arrival)
{
    proflint_options_set_now(how->options, arrival);
    proflint_options_set_switch(how->options, PROFLINT_LEAVE_WARNINGS, !how->mends_warnings);
    proflint_report *report = self->validation;
    proflint_status status = proflint_upload_validate(self->upload, item, report, how->options);
    const proflint_finding *gravest = proflint_report_finding(report, 0);
    ruling ruled = {
        .lapse = lapse_of(status, report),
        .has_error = gravest && gravest->severity == PROFLINT_ERROR,
    };
    bool is_faulty = ruled.has_error || worst_verdict(report) != PROFLINT_VERDICT_ACCEPTED;
    ruled.outcome = is_faulty ? OUTCOME_FAULTY : OUTCOME_HEALTHY;
    if (ruled.lapse || how->mode == MODE_OBSERVE)
        return ruled;

    if (how->mode == MODE_REJECT)
        ruled.outcome = ruled.has_error ? OUTCOME_REFUSED : ruled.outcome;
    else if (is_faulty || (how->mends_warnings && offers_fix(report)))
        mend(self, item, how, &ruled);
    return ruled;
}

bool foresees_refusal(court *self, size_t item, ruling ruled, proflint_route route)
{
    if (ruled.outcome != OUTCOME_FAULTY && ruled.outcome != OUTCOME_MENDED)
        return false;
    proflint_report *report = ruled.outcome == OUTCOME_MENDED ? self->repair : self->validation;
    if (!proflint_report_verdict(report, 0)) {
        if (ruled.outcome == OUTCOME_MENDED)
            return false;
        if (route == PROFLINT_ROUTE_OTLP) /* which any backend may be behind */
            return ruled.has_error;
        proflint_upload_validate(self->upload, item, report,
                                 route == PROFLINT_ROUTE_WRITE_RAW ? self->for_parca
                                                                   : self->for_pyroscope);
    }
    return worst_verdict(report) == PROFLINT_VERDICT_REJECTED;
}
