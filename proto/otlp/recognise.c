#include "proto/otlp/otlp.h"

enum {
    RESOURCE_PROFILES = 1,
    DICTIONARY = 2,
    LAST_TOP_FIELD = 8,
    LOW_FIELDS = 16, /* those with a one-byte tag */
    LAST_RESOURCE_FIELD = 3,
    STRING_TABLE = 5, /* of the dictionary */
};

const pl_layout *pl_otlp_layout_named(const char *name)
{
    name += *name == 'v';
    pl_str release = pl_str_of(name);
    const char *dot = strchr(name, '.');
    const char *patch = dot ? strchr(dot + 1, '.') : NULL;
    if (patch && patch[1] && strspn(patch + 1, "0123456789") == strlen(patch + 1))
        release.size = (size_t)(patch - name);

    for (size_t i = 0; i < PL_OTLP_LAYOUT_COUNT; i++)
        if (pl_str_is(release, pl_otlp_layouts[i].name))
            return &pl_otlp_layouts[i];
    return pl_str_is(release, "1.11") ? &pl_otlp_layouts[PL_OTLP_1_10] : NULL;
}

/* A ResourceProfiles has only messages and a string, where pprof's field 1 has only numbers.
 * Returns 1 for the former, -1 for anything else, and 0 if there is nothing to tell by. */
static int judge_resource(pl_str bytes)
{
    /* One strange low number may be an extension. A Perfetto packet starts with several. */
    unsigned strangers = 0;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        pl_wire_field wire;
        pl_wire_status status = pl_read_field(&at, end, &wire);
        if (wire.number <= LAST_RESOURCE_FIELD)
            return wire.number > 0 && wire.type == PL_WIRE_BYTES ? 1 : -1;
        strangers += wire.number < LOW_FIELDS;
        if (status != PL_WIRE_OK || strangers > 1)
            return -1;
    }
    return -(int)strangers;
}

/* A dictionary has only messages and strings, of which a pprof sample has at most fields 1 to 3. */
static bool is_dictionary(pl_str bytes)
{
    pl_wire_field wire;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        pl_wire_status status = pl_read_field(&at, end, &wire);
        if (wire.type != PL_WIRE_BYTES)
            return false;
        if (wire.number >= STRING_TABLE - 1 && wire.number < LAST_TOP_FIELD &&
            (status == PL_WIRE_OK || status == PL_WIRE_CUT))
            return true;
        if (status != PL_WIRE_OK)
            return false;
    }
    return false;
}

bool pl_is_otlp(pl_str payload)
{
    /* Each field 1 votes, since a Perfetto packet that holds a process tree looks like one. */
    ptrdiff_t votes = 0;
    bool has_dictionary = false;
    size_t seconds = 0; /* fields numbered 2 */
    size_t numbers = 0; /* such as pprof's time and period */
    for (const uint8_t *at = payload.data, *end = at + payload.size; at < end && votes >= 0;) {
        pl_wire_field wire;
        pl_wire_status status = pl_read_field(&at, end, &wire);
        if (status != PL_WIRE_OK && status != PL_WIRE_CUT)
            break;
        pl_str content = pl_str_between(wire.content, status == PL_WIRE_OK ? at : end);
        if (wire.type != PL_WIRE_BYTES)
            numbers += wire.number > 0 && wire.number < LOW_FIELDS;
        else if (wire.number == RESOURCE_PROFILES)
            votes += judge_resource(content);
        else if (wire.number == DICTIONARY)
            has_dictionary = seconds++ == 0 && is_dictionary(content);
        if (status != PL_WIRE_OK)
            break;
    }
    return numbers < 2 && (votes > 0 || (votes == 0 && has_dictionary));
}
