#include "support/otlp.h"

const char *layout_name(int layout)
{
    return text_of("1.%d", layout);
}

int layout_named(const char *name)
{
    EXPECT(name, "no layout is named");
    for (int layout = OLDEST_LAYOUT; layout <= NEWEST_LAYOUT; layout++)
        if (strcmp(name, layout_name(layout)) == 0)
            return layout;
    FAIL("%s is no layout", name);
}

otlp new_otlp(int layout)
{
    return (otlp){layout, new_message(text_of("proflint.otlp.v1_%d.ProfilesData", layout))};
}

otlp parse_otlp(int layout, bytes payload)
{
    otlp parsed = new_otlp(layout);
    EXPECT(decode_into(parsed.root, payload), "upb_Decode refuses the payload as 1.%d", layout);
    return parsed;
}

static otlp_profile place_profile(otlp payload, message resource, message scope, message outer)
{
    message profile = has_field(outer, "profile") ? CHILD(outer, "profile") : outer;
    message tables = has_field(profile, "string_table")        ? profile
                     : has_field(payload.root, "string_table") ? payload.root
                                                               : CHILD(payload.root, "dictionary");
    return (otlp_profile){resource, scope, outer, profile, tables};
}

otlp_profiles profiles_of(otlp payload)
{
    builder list = {0};
    EACH_OF (i, payload.root, "resource_profiles") {
        message resource = child_at(payload.root, "resource_profiles", i);
        EACH_OF (j, resource, "scope_profiles") {
            message scope = child_at(resource, "scope_profiles", j);
            EACH_OF (k, scope, "profiles") {
                otlp_profile p =
                    place_profile(payload, resource, scope, child_at(scope, "profiles", k));
                put(&list, (bytes){(const uint8_t *)&p, sizeof p});
            }
        }
    }
    return (otlp_profiles){list.size / sizeof(otlp_profile), (otlp_profile *)list.data};
}

otlp_stack stack_of(otlp_profile p, message sample)
{
    if (has_field(sample, "stack_index")) {
        message stack = child_at(p.tables, "stack_table", (size_t)NUMBER(sample, "stack_index"));
        return (otlp_stack){stack, "location_indices", 0, length(stack, "location_indices")};
    }
    if (is_set(sample, "location_index"))
        return (otlp_stack){sample, "location_index", 0, length(sample, "location_index")};
    size_t start = (size_t)NUMBER(sample, "locations_start_index");
    size_t depth = (size_t)NUMBER(sample, "locations_length");
    size_t size = length(p.profile, "location_indices");
    if (depth > 0 && (start > size || depth > size - start))
        return (otlp_stack){0};
    return (otlp_stack){p.profile, "location_indices", start, depth};
}
