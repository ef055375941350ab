#include "repair/edit.h"
#include "rules/mapping/evidence/address_space.h"

enum {
    IN_ANOTHER,
    FILE_RELATIVE,
    NOWHERE,
    AT_LIMIT,
};

/* For each mapping, whether its addresses are offsets into its file: none lies in its range, and
 * some are as small as that. Such an address can lie in another mapping by chance. */
static const bool *find_file_relative(const pl_dataset *data, pl_arena *arena)
{
    const pl_mappings *mappings = &data->mappings;
    bool *is_relative = PL_NEW(arena, bool, mappings->count);
    bool *holds_any = PL_NEW(arena, bool, mappings->count);
    PL_EACH_ENTRY (row, data->locations) {
        uint32_t mapping = pl_row_of(data->locations.mapping[row]);
        uint64_t address = data->locations.address[row];
        uint64_t size = mappings->limit[mapping] - mappings->start[mapping];
        holds_any[mapping] |= pl_holds(data, mapping, address);
        is_relative[mapping] |=
            address != 0 && (address < size || address - size < mappings->offset[mapping]);
    }
    PL_EACH_ENTRY (mapping, *mappings)
        is_relative[mapping] &= !holds_any[mapping];
    return is_relative;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_address_space space = {.data = data, .arena = check->scratch};
    const bool *is_relative = NULL;
    PL_EACH_ENTRY (row, data->locations) {
        uint32_t mapping = pl_row_of(data->locations.mapping[row]);
        uint64_t address = data->locations.address[row];
        if (pl_holds(data, mapping, address) || address == 0 || !pl_has_range(data, mapping))
            continue;
        /* OTLP counts the limit as inside. */
        if (address == data->mappings.limit[mapping] && !pl_follows(data, PL_READ_BY_PPROF))
            continue;
        if (!is_relative)
            is_relative = find_file_relative(data, check->scratch);

        pl_ref holder = pl_sole_holder(&space, address);
        unsigned kind = holder != PL_UNSET ? IN_ANOTHER : NOWHERE;
        if (address == data->mappings.limit[mapping])
            kind = AT_LIMIT;
        else if (is_relative[mapping] && address < data->mappings.start[mapping])
            kind = FILE_RELATIVE;

        if (!pl_flag_hint(check, kind, pl_at(PL_LOCATION_ADDRESS, row), holder))
            continue;
        if (kind == IN_ANOTHER)
            pl_say(check, "the address lies outside its mapping, in that of \"%s\"",
                   pl_quote(check, data->mappings.filename[holder]));
        else if (kind == FILE_RELATIVE)
            pl_say(check, "the address lies outside its mapping, and looks file-relative");
        else
            pl_say(check, "the address lies %s its mapping",
                   kind == AT_LIMIT ? "just past the end of" : "outside");
    }
}

static void move_to_holder(pl_editor *edit, pl_hit hit)
{
    edit->data->locations.mapping[hit.place.row] = (pl_ref)hit.hint;
}

/* clang-format off */
const pl_rule pl_rule_mapping_address_outside = {
    .id = "mapping/address-outside",
    .origin = PROFLINT_SPEC,
    .summary = "an address outside its mapping",
    .explanation =
        "A symbolizer subtracts the mapping's start from the address, so the two must agree. An "
        "address of 0 and a range of 0..0 are placeholders, and contradict nothing.\n\n"
        "Some agents write offsets into the file instead of addresses, and their backends expect "
        "that. It shows as a mapping that holds none of its addresses while some are as small as "
        "an offset. Those are left alone, even where another mapping happens to hold them.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [IN_ANOTHER] = {
            .when = "exactly one other mapping holds it",
            .severity = PROFLINT_WARNING,
            .effect = "the frame is put down to the wrong binary, and symbolized against it",
            .fix = PL_INFERRED(move_to_holder, "name the mapping that holds the address"),
        },
        [FILE_RELATIVE] = {
            .when = "it looks file-relative",
            .severity = PROFLINT_WARNING,
            .effect = "pprof cannot symbolize it; a backend that expects offsets can",
            .fix = PL_BY_HAND("for pprof, have the producer write run-time addresses"),
        },
        [NOWHERE] = {
            .when = "no mapping holds it, or several do",
            .severity = PROFLINT_WARNING,
            .effect = "the frame cannot be symbolized, and its binary may be wrong",
        },
        [AT_LIMIT] = {
            .when = "it equals the limit, as the return address of a last call does",
            .severity = PROFLINT_NOTE,
            .effect = "pprof cannot symbolize the frame",
        },
    },
};
