#include "gate/check/policy.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "cli/policy.h"

enum {
    DEFAULT_MAX_BODY = 64 << 20,
    DEFAULT_MAX_SIZE = 256 << 20,
    MANY_TREATMENTS = 256,
};

/* The settings of one layer, which lie together. */
typedef struct override {
    const setting *first;
    const setting *end;
} override;

/* For all uploads that the same overrides cover. */
typedef struct known_treatment {
    struct known_treatment *next;
    treatment treatment;
    bool key[]; /* for each override whether it applies, and then whether it only observes */
} known_treatment;

struct gate_policy {
    policy common;
    settings unpacked;   /* what `common` borrows, in a worker */
    admission admission; /* of a tenant with no override */
    override *overrides;
    size_t override_count;
    bool *key; /* of the upload in hand */
    known_treatment *known;
    size_t known_count;
};

static const setting *find_in(const override *some, option_id id)
{
    for (const setting *item = some->first; item < some->end; item++)
        if (item->id == id)
            return item;
    return NULL;
}

/* `id` is FOR_TENANT or FOR_SERVICE. An override that names none is for all. */
static bool is_for(const override *some, option_id id, const char *name)
{
    bool names_any = false;
    for (const setting *item = some->first; item < some->end; item++) {
        if (item->id == id && fnmatch(item->text, name, 0) == 0)
            return true;
        names_any |= item->id == id;
    }
    return !names_any;
}

static void amend_admission(admission *terms, const setting *item, bool is_for_all_services)
{
    if (item && item->id == MODE)
        terms->only_observes =
            item->number == MODE_OBSERVE && (is_for_all_services || terms->only_observes);
    else if (item && item->id == FAIL_CLOSED)
        terms->fails_closed = item->text != NULL;
    else if (item && item->id == MAX_BODY)
        terms->max_body = item->number;
}

admission admission_for(const gate_policy *rules, const char *tenant)
{
    admission terms = rules->admission;
    for (size_t i = 0; i < rules->override_count; i++) {
        const override *some = &rules->overrides[i];
        if (!is_for(some, FOR_TENANT, tenant))
            continue;
        bool is_for_all_services = !find_in(some, FOR_SERVICE);
        for (const setting *item = some->first; item < some->end; item++)
            amend_admission(&terms, item, is_for_all_services);
    }
    return terms;
}

static void index_settings(gate_policy *rules)
{
    const settings *list = rules->common.settings;
    for (size_t i = 0; i < list->count; i++) {
        const setting *item = &list->items[i];
        if (item->layer < FROM_OVERRIDE)
            continue;
        if (rules->override_count == 0 || item[-1].layer != item->layer) {
            rules->overrides =
                make_room(rules->overrides, rules->override_count, sizeof *rules->overrides);
            rules->overrides[rules->override_count++].first = item;
        }
        rules->overrides[rules->override_count - 1].end = item + 1;
    }
    rules->key = require(calloc(rules->override_count + 1, sizeof *rules->key));

    rules->admission = (admission){.only_observes = true, .max_body = DEFAULT_MAX_BODY};
    static const option_id terms[] = {MODE, FAIL_CLOSED, MAX_BODY};
    for (size_t i = 0; i < PL_COUNT_OF(terms); i++)
        amend_admission(&rules->admission, find_setting(list, terms[i]), true);
}

/* The setting that wins for the upload in hand, or NULL. */
static const setting *find_in_force(const gate_policy *rules, option_id id)
{
    const setting *found = NULL;
    for (size_t i = rules->override_count; i > 0 && !found; i--)
        found = rules->key[i - 1] ? find_in(&rules->overrides[i - 1], id) : NULL;
    return found ? found : find_setting(rules->common.settings, id);
}

/* For the upload in hand. Returns what apply_policy() does. */
static const option *make_treatment(const gate_policy *rules, treatment *made)
{
    const setting *mode = rules->key[rules->override_count] ? NULL : find_in_force(rules, MODE);
    const setting *mends_warnings = find_in_force(rules, MEND_WARNINGS);
    const setting *dropped_label = find_in_force(rules, DROP_LABEL);
    *made = (treatment){
        .mode = mode ? (gate_mode)mode->number : MODE_OBSERVE,
        .mends_warnings = mends_warnings && mends_warnings->text,
        .drops_labels = dropped_label && dropped_label->text,
        .options = require(proflint_options_new()),
    };
    proflint_options_set_max_size(made->options, DEFAULT_MAX_SIZE);
    proflint_options_set_switch(made->options, PROFLINT_LEAVE_WARNINGS, !made->mends_warnings);

    const settings *list = rules->common.settings;
    bool *applies = require(calloc(list->count + 1, sizeof *applies));
    for (size_t i = 0; i < list->count; i++)
        applies[i] = list->items[i].layer == FROM_FILE || list->items[i].layer == FROM_FLAG;
    for (size_t i = 0; i < rules->override_count; i++)
        for (const setting *item = rules->overrides[i].first; item < rules->overrides[i].end;
             item++)
            applies[item - list->items] = rules->key[i];
    const option *refused = apply_policy(&rules->common, applies, made->options);
    free(applies);
    return refused;
}

const treatment *treatment_for(gate_policy *rules, const char *tenant, const char *service)
{
    for (size_t i = 0; i < rules->override_count; i++)
        rules->key[i] = is_for(&rules->overrides[i], FOR_TENANT, tenant) &&
                        is_for(&rules->overrides[i], FOR_SERVICE, service);
    size_t key_size = (rules->override_count + 1) * sizeof *rules->key;
    for (const known_treatment *known = rules->known; known; known = known->next)
        if (memcmp(known->key, rules->key, key_size) == 0)
            return &known->treatment;

    known_treatment *added = require(malloc(sizeof *added + key_size));
    memcpy(added->key, rules->key, key_size);
    make_treatment(rules, &added->treatment);
    added->next = rules->known;
    rules->known = added;
    rules->known_count++;
    return &added->treatment;
}

void restrict_to_observing(gate_policy *rules, bool is_on)
{
    rules->key[rules->override_count] = is_on;
}

bool has_many_treatments(const gate_policy *rules)
{
    return rules->known_count > MANY_TREATMENTS;
}

void forget_treatments(gate_policy *rules)
{
    for (known_treatment *known; (known = rules->known); free(known)) {
        rules->known = known->next;
        proflint_options_free(known->treatment.options);
    }
    rules->known_count = 0;
}

/* Only the types to drop and to keep can contradict each other, and only within one override. */
static bool is_consistent(gate_policy *rules, size_t index)
{
    const override *some = &rules->overrides[index];
    if (!find_in(some, DROP_TYPE) || !find_in(some, KEEP_TYPE))
        return true;
    treatment trial;
    rules->key[index] = true;
    const option *refused = make_treatment(rules, &trial);
    rules->key[index] = false;
    if (refused)
        complain("overrides[%u]: %s: %s", some->first->layer - FROM_OVERRIDE, refused->key,
                 proflint_options_error(trial.options));
    proflint_options_free(trial.options);
    return !refused;
}

gate_policy *load_gate_policy(const settings *list)
{
    gate_policy *rules = require(calloc(1, sizeof *rules));
    bool is_sound = load_policy(&rules->common, list) == EXIT_CLEAN;
    index_settings(rules);
    for (size_t i = 0; i < rules->override_count && is_sound; i++)
        is_sound = is_consistent(rules, i);
    if (is_sound)
        return rules;
    free_gate_policy(rules);
    return NULL;
}

void pack_gate_policy(const gate_policy *rules, parcel *out)
{
    const policy *common = &rules->common;
    pack_number(out, common->settings->count);
    for (size_t i = 0; i < common->settings->count; i++) {
        const setting *item = &common->settings->items[i];
        pack_number(out, item->id);
        pack_number(out, item->layer);
        pack_number(out, item->number);
        pack_bytes(out, &item->percent, sizeof item->percent);
        pack_number(out, item->text != NULL);
        pack_text(out, item->id == KAFKA_OPTION ? NULL : item->text); /* it may be a secret */
    }
    pack_number(out, common->reference_size);
    pack_bytes(out, common->reference, common->reference_size);
    char *baseline = common->baseline ? require(proflint_baseline_save(common->baseline)) : NULL;
    pack_text(out, baseline);
    free(baseline);
}

static setting unpack_setting(unpacker *in)
{
    setting item = {.id = (option_id)unpack_number(in, OPTION_COUNT - 1)};
    item.layer = (layer)unpack_number(in, UINT32_MAX);
    item.number = (size_t)unpack_number(in, SIZE_MAX);
    uint64_t percent = unpack_number(in, UINT64_MAX);
    memcpy(&item.percent, &percent, sizeof item.percent);
    bool has_text = unpack_number(in, true);
    const char *text = unpack_text(in);
    item.text = has_text ? copy_text(text) : NULL;
    return item;
}

static void unpack_files(unpacker *in, policy *common)
{
    pl_str reference = unpack_bytes(in, unpack_number(in, SIZE_MAX));
    if (reference.size > 0)
        common->reference = memcpy(require(malloc(reference.size)), reference.data, reference.size);
    common->reference_size = reference.size;

    const char *baseline = unpack_text(in);
    if (!*baseline)
        return;
    common->baseline = require(proflint_baseline_new());
    in->is_broken |=
        proflint_baseline_load(common->baseline, baseline, strlen(baseline)) != PROFLINT_OK;
}

gate_policy *unpack_gate_policy(unpacker *in)
{
    gate_policy *rules = require(calloc(1, sizeof *rules));
    settings *list = &rules->unpacked;
    list->command = GATE;
    rules->common.settings = list;
    for (uint64_t count = unpack_number(in, SIZE_MAX); list->count < count && !in->is_broken;) {
        list->items = make_room(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = unpack_setting(in);
    }
    unpack_files(in, &rules->common);
    index_settings(rules);
    if (!in->is_broken)
        return rules;
    free_gate_policy(rules);
    return NULL;
}

void free_gate_policy(gate_policy *rules)
{
    if (!rules)
        return;
    forget_treatments(rules);
    free_policy(&rules->common);
    free_settings(&rules->unpacked);
    free(rules->overrides);
    free(rules->key);
    free(rules);
}
