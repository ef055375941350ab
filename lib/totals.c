#include "lib/totals.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "transform/convert.h"

enum {
    LONGEST_NAME = 256, /* that tells types apart */
};

bool pl_is_balanced(const pl_ledger *ledger, const pl_document *output, pl_arena *scratch)
{
    pl_ledger after = pl_open_ledger(output, scratch);
    if (after.count != ledger->count)
        return false;
    for (size_t profile = 0; profile < after.count; profile++)
        for (uint32_t type = 0; type < after.items[profile].count; type++)
            if (!pl_sum_equal(after.items[profile].columns[type].before,
                              pl_account_of(ledger, profile, type).expected))
                return false;
    return true;
}

/* `position` keeps apart the columns of one profile that have one name and unit. */
static pl_total *find_total(pl_totals *totals, pl_str name, pl_str unit, uint32_t position)
{
    if (!totals->index.arena)
        totals->index = pl_map_new(totals->arena, 0);
    uint64_t key = pl_hash_bytes(pl_hash_number(totals->index.seed, position),
                                 pl_str_head(name, LONGEST_NAME));
    key = pl_hash_bytes(pl_hash_number(key, name.size), pl_str_head(unit, LONGEST_NAME));
    uint32_t number = pl_map_add(&totals->index, key, (uint32_t)totals->list.count + 1);
    if (number > totals->list.count) {
        pl_total total = {.type = pl_excerpt(totals->arena, name),
                          .unit = pl_excerpt(totals->arena, unit)};
        PL_PUSH(totals->arena, totals->list) = total;
    }
    return &totals->list.items[number - 1];
}

static pl_total *total_for(pl_totals *totals, pl_str name, pl_str unit)
{
    pl_total *first = find_total(totals, name, unit, 0);
    first->namesakes = first->last_profile == totals->profiles ? first->namesakes + 1 : 0;
    first->last_profile = totals->profiles;
    return find_total(totals, name, unit, first->namesakes);
}

static void add_account(pl_account *to, pl_account from)
{
    pl_sum_add_sum(&to->before, from.before);
    pl_sum_add_sum(&to->expected, from.expected);
    pl_sum_add_sum(&to->weight, from.weight);
    pl_sum_add_sum(&to->lost, from.lost);
}

void pl_add_to_total(pl_totals *totals, const pl_dataset *data, uint32_t type, pl_account account)
{
    pl_total *total = find_total(totals, pl_text(data, data->sample_types.name[type]),
                                 pl_text(data, data->sample_types.unit[type]), 0);
    add_account(&total->account, account);
}

void pl_add_change(pl_totals *totals, const pl_column_change *change)
{
    pl_total *total = find_total(totals, change->name, change->unit, 0);
    add_account(&total->account,
                (pl_account){.expected = change->result, .weight = change->weight});
    total->inputs.kind = change->kind;
    pl_sum_add_sum(&total->inputs.before, change->before);
    pl_sum_add_sum(&total->inputs.after, change->after);
}

pl_sum pl_add_totals(pl_totals *totals, const pl_ledger *ledger, const pl_document *output,
                     const char *only)
{
    pl_sum all = {0};
    size_t number = 0;
    for (size_t i = 0; i < output->dataset_count; i++) {
        const pl_dataset *data = &output->datasets[i];
        for (uint32_t profile = 0; profile < data->profiles.count; profile++, number++) {
            pl_span types = data->profiles.sample_types[profile];
            totals->profiles++;
            for (uint32_t type = 0; type < types.count; type++) {
                pl_str name = pl_text(data, data->sample_types.name[types.start + type]);
                pl_str unit = pl_text(data, data->sample_types.unit[types.start + type]);
                if (only && !pl_is_chosen_type(pl_str_of(only), name, unit))
                    continue;
                pl_account from = pl_account_of(ledger, number, type);
                add_account(&total_for(totals, name, unit)->account, from);
                pl_sum_add_sum(&all, from.expected);
            }
        }
    }
    return all;
}

pl_lines_of_totals pl_find_totals(pl_totals *totals, const pl_document *document, pl_arena *arena)
{
    pl_lines_of_totals all = {0};
    for (const pl_dataset *data = document->datasets;
         data < document->datasets + document->dataset_count; data++) {
        PL_EACH_ROW (profile, data->profiles) {
            pl_span types = data->profiles.sample_types[profile];
            pl_profile_lines lines = {pl_alloc(arena, types.count, sizeof(size_t)), 0};
            totals->profiles++;
            PL_EACH_ITEM (type, types) {
                const pl_total *total =
                    total_for(totals, pl_text(data, data->sample_types.name[type]),
                              pl_text(data, data->sample_types.unit[type]));
                lines.positions[lines.count++] = (size_t)(total - totals->list.items);
            }
            PL_PUSH(arena, all) = lines;
        }
    }
    return all;
}

void pl_add_changes(pl_totals *totals, pl_lines_of_totals lines, const pl_ledger *ledger)
{
    for (size_t profile = 0; profile < ledger->count; profile++) {
        pl_profile_lines own = lines.items[ledger->items[profile].position];
        for (uint32_t type = 0; type < own.count; type++) {
            pl_account from = pl_account_of(ledger, profile, type);
            pl_account *to = &totals->list.items[own.positions[type]].account;
            pl_sum_add_sum(&to->expected, from.expected);
            pl_sum_subtract_sum(&to->expected, from.before);
            pl_sum_add_sum(&to->lost, from.lost);
        }
    }
}

pl_sum pl_sum_of_values(const pl_dataset *datasets, size_t count, const char *only,
                        pl_arena *scratch)
{
    pl_document alone = {.datasets = (pl_dataset *)datasets, .dataset_count = count};
    pl_ledger ledger = pl_open_ledger(&alone, scratch);
    return pl_add_totals(&(pl_totals){.arena = scratch}, &ledger, &alone, only);
}

proflint_total pl_show_total(const pl_total *total, pl_arena *arena)
{
    const pl_account *account = &total->account;
    bool is_delta = total->inputs.kind != PL_KIND_UNKNOWN;
    /* A sample that two rounds of fixes touch is booked twice. */
    double percent = pl_sum_percent(account->lost, account->weight);
    return (proflint_total){
        .type = total->type,
        .unit = total->unit,
        .before = pl_sum_text(arena, is_delta ? total->inputs.before : account->before),
        .after = pl_sum_text(arena, is_delta ? total->inputs.after : account->expected),
        .lost = pl_sum_text(arena, percent < 100 ? account->lost : account->weight),
        .lost_percent = percent,
        .delta = is_delta ? pl_sum_text(arena, account->expected) : NULL,
        .is_gauge = total->inputs.kind == PL_GAUGE,
    };
}

proflint_total pl_show_dropped(const pl_total *total, pl_arena *arena)
{
    pl_total gone = *total;
    gone.account.expected = (pl_sum){0};
    gone.account.lost = gone.account.weight;
    proflint_total shown = pl_show_total(&gone, arena);
    shown.is_dropped = true;
    return shown;
}
