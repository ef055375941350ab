#include <stdlib.h>

#include "lib/options.h"
#include "proto/decode.h"
#include "proto/encode.h"
#include "proto/otlp/otlp.h"
#include "proto/packed.h"
#include "proto/payload.h"
#include "proto/pprof/pprof.h"

/* These come last, since the library has parameters with the name of their type `bytes`. */
#include "fuzz/checks/reader.h"
#include "support/otlp.h"
#include "support/pprof.h"
#include "support/wrappings.h"

enum {
    PPROF = 0, /* in place of an OTLP layout */
    UNKNOWN_FIELD = 1000,
    LONGEST_TAG = 5, /* and length, to upb. pprof takes ten bytes, and so the library does. */
};

/* What the library makes of a payload. */
typedef struct reading {
    bool is_damaged;
    const char *damage;
    bytes written; /* its tables, encoded again */
} reading;

static const pl_layout *layout_of(int layout)
{
    return layout == PPROF ? &pl_pprof_layout : &pl_otlp_layouts[layout - OLDEST_LAYOUT];
}

static const char *list_damage(const pl_document *document)
{
    builder out = {0};
    for (pl_damage_kind kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++) {
        pl_damage damage = document->damage[kind];
        if (damage.count > 0)
            put_text(&out, text_of("%" PRIu64 " from byte %zu: %s\n", damage.count, damage.offset,
                                   damage.description));
    }
    return built_text(&out);
}

/* The decoder gives a row 0 to a table that has none. */
static void remove_added_rows(pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (data->state[table].is_missing)
            *pl_row_counter(data, table) = 0;
}

static pl_workspace space;

static void release_workspace(void)
{
    pl_workspace_release(&space);
}

static reading read_by(pl_code_path path, int layout, bytes payload)
{
    if (!space.reader.arena) {
        pl_workspace_init(&space);
        assert_int_equal(atexit(release_workspace), 0);
    }
    pl_workspace_reset(&space, pl_default_options.limits);
    space.reader.path = path;

    pl_document document = {.payload = {exact_copy(payload).data, payload.size}};
    pl_decode(&space.reader, &document, layout_of(layout));
    for (size_t i = 0; i < document.dataset_count; i++)
        remove_added_rows(&document.datasets[i]);
    pl_str written = pl_encode(document.datasets, document.layout, 0, &space.product);
    return (reading){pl_has_wire_damage(&document) ||
                         pl_has_damage(&document, PL_DAMAGE_OVER_LIMIT),
                     list_damage(&document), exact_copy((bytes){written.data, written.size})};
}

/* upb writes equal messages as equal bytes. Returns false if it refuses the payload. */
static bool normalise(int layout, bytes payload, bytes *normal)
{
    if (layout == PPROF) {
        const Profile *profile = try_parse(payload);
        if (profile)
            *normal = serialize(profile);
        return profile != NULL;
    }
    message root = new_otlp(layout).root;
    bool is_read = decode_into(root, payload);
    if (is_read)
        *normal = encode(root);
    return is_read;
}

typedef struct survey {
    bool has_unknown; /* or a field of the wrong type, which upb takes for one */
    bool is_disputed; /* readers differ on it, and the library does not side with upb */
} survey;

static bool is_padded_past_upb(const uint8_t *start, pl_wire_field wire)
{
    const uint8_t *at = start;
    uint64_t tag;
    pl_read_varint(&at, wire.content, &tag);
    return at - start > LONGEST_TAG || wire.content - at > LONGEST_TAG;
}

static void walk(survey *seen, const pl_message *form, pl_str rest, size_t depth)
{
    uint32_t met = 0;
    pl_wire_field wire;
    for (const uint8_t *start = rest.data; pl_take_field(&rest, &wire); start = rest.data) {
        const pl_field *field = pl_field_of(form, wire.number);
        seen->is_disputed |= is_padded_past_upb(start, wire);
        if (field->kind == PL_FIELD_UNKNOWN || !pl_field_takes(field, wire.type)) {
            seen->has_unknown = true;
        } else if (field->message) {
            /* upb merges a message that comes twice. */
            seen->is_disputed |= !pl_is_repeated(field) && (met >> wire.number & 1);
            seen->is_disputed |= depth == PL_USUAL_NESTING;
            met |= 1U << wire.number;
            if (!seen->is_disputed)
                walk(seen, field->message, pl_field_bytes(&wire), depth + 1);
        }
    }
    seen->has_unknown |= rest.size > 0; /* such as a group */
}

static void check_once(int layout, bytes payload)
{
    reading ours = read_by(pl_choose_code_path(), layout, payload);
    reading portable = read_by(PL_PATH_PORTABLE, layout, payload);
    EXPECT(strcmp(ours.damage, portable.damage) == 0 && same_bytes(ours.written, portable.written),
           "the code paths decode differently");

    survey seen = {0};
    walk(&seen, layout_of(layout)->root, (pl_str){payload.data, payload.size}, 0);
    if (seen.is_disputed)
        return;
    bytes theirs;
    bool is_read = normalise(layout, payload, &theirs);
    if (ours.is_damaged) {
        EXPECT(!is_read || seen.has_unknown, "upb reads what the library calls damaged:\n%s",
               ours.damage);
        return;
    }
    EXPECT(is_read, "upb refuses what the library reads");
    bytes again;
    EXPECT(normalise(layout, ours.written, &again) && same_bytes(again, theirs),
           "upb reads another message than the library");
}

/* The decoder reads ahead except near the end, so the last fields are tried both ways. */
static void check_reader(int layout, bytes payload)
{
    static const uint8_t filler[PL_PACKED_OVERREAD];
    if (payload.size > 0)
        check_once(layout, payload);
    check_once(layout, join(payload, wire_field(UNKNOWN_FIELD, (bytes){filler, sizeof filler})));
}

void check_pprof_reader(bytes payload)
{
    check_reader(PPROF, payload);
}

void check_otlp_reader(int layout, bytes payload)
{
    check_reader(layout, payload);
}
