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

ruling examine(court *self, size_t item, const treatment *how, int64_t arrival)
{
    proflint_options_set_now(how->options, arrival);
    proflint_options_set_switch(how->options, PROFLINT_TRACE_PROFILES, true);
    proflint_options_set_switch(how->options, PROFLINT_LEAVE_WARNINGS, !how->mends_warnings);
    proflint_report *report = self->validation;
    proflint_status status = proflint_upload_validate(self->upload, item, report, how->options);
    const proflint_finding *gravest = proflint_report_finding(report, 0);
    bool has_error = gravest && gravest->severity == PROFLINT_ERROR;
    bool is_faulty = has_error || worst_verdict(report) != PROFLINT_VERDICT_ACCEPTED;
    return (ruling){
        .item = item,
        .service = proflint_upload_service(self->upload, item),
        .how = how,
        .lapse = lapse_of(status, report),
        .outcome = is_faulty ? OUTCOME_FAULTY : OUTCOME_HEALTHY,
        .has_error = has_error,
    };
}

/* Returns whether there is an output. */
static bool repair(court *self, ruling *ruled, bool mends_warnings)
{
    proflint_options *options = ruled->how->options;
    proflint_options_set_switch(options, PROFLINT_LEAVE_WARNINGS, !mends_warnings);
    proflint_status status =
        proflint_upload_repair(self->upload, ruled->item, self->repair, options);
    ruled->has_repair = true;
    ruled->lapse = lapse_of(status, self->repair);
    return proflint_report_ok(self->repair);
}

/* Whether nothing stopped a repair but the cost of lossy fixes that no error needs. */
static bool has_overspent_on_warnings(const proflint_report *report)
{
    bool has_some = false;
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        if (!finding->blocks)
            continue;
        if (finding->severity == PROFLINT_ERROR || finding->fix != PROFLINT_FIX_LOSSY ||
            finding->needs)
            return false;
        has_some = true;
    }
    return has_some;
}

/* The fixes of warnings can fail a repair, and an error must not wait for them. */
static void mend(court *self, ruling *ruled)
{
    const treatment *how = ruled->how;
    bool is_ok = repair(self, ruled, how->mends_warnings);
    if (!is_ok && !ruled->lapse && how->mends_warnings && ruled->outcome == OUTCOME_FAULTY)
        is_ok = repair(self, ruled, false);
    if (!is_ok && ruled->has_error && has_overspent_on_warnings(self->repair)) {
        proflint_options_set_switch(how->options, PROFLINT_LOSSY, false);
        is_ok = repair(self, ruled, false);
        proflint_options_set_switch(how->options, PROFLINT_LOSSY, true);
    }
    ruled->is_hopeless = !is_ok && ruled->has_error;
    if (proflint_report_changed(self->repair))
        ruled->outcome = OUTCOME_MENDED;
}

void apply_mode(court *self, ruling *ruled)
{
    const treatment *how = ruled->how;
    if (ruled->lapse || how->mode == MODE_OBSERVE)
        return;
    if (how->mode == MODE_REJECT)
        ruled->is_hopeless = ruled->has_error;
    else if (ruled->outcome == OUTCOME_FAULTY || how->drops_labels ||
             (how->mends_warnings && offers_fix(self->validation)))
        mend(self, ruled);
    if (ruled->is_hopeless && how->mode != MODE_REPAIR)
        ruled->outcome = OUTCOME_REFUSED;
}

const proflint_report *decisive_report(const court *self, const ruling *ruled)
{
    bool is_as_sent = ruled->outcome == OUTCOME_HEALTHY || ruled->outcome == OUTCOME_FAULTY;
    return ruled->has_repair && !is_as_sent ? self->repair : self->validation;
}

bool foresees_refusal(court *self, const ruling *ruled, proflint_route route)
{
    if (ruled->outcome != OUTCOME_FAULTY && ruled->outcome != OUTCOME_MENDED)
        return false;
    const proflint_report *report = decisive_report(self, ruled);
    if (!proflint_report_verdict(report, 0) && ruled->outcome == OUTCOME_FAULTY) {
        if (route == PROFLINT_ROUTE_OTLP) /* which any backend may be behind */
            return ruled->has_error;
        proflint_upload_validate(self->upload, ruled->item, self->validation,
                                 route == PROFLINT_ROUTE_WRITE_RAW ? self->for_parca
                                                                   : self->for_pyroscope);
    }
    return worst_verdict(report) == PROFLINT_VERDICT_REJECTED;
}
