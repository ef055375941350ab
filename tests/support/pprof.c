#include "support/pprof.h"

size_t row_count(Profile *profile, id_table table)
{
    if (table == MAPPINGS)
        return mappings(profile).count;
    return table == LOCATIONS ? locations(profile).count : functions(profile).count;
}

uint64_t id_at(Profile *profile, id_table table, size_t row)
{
    if (table == MAPPINGS)
        return PB(Mapping_id)(mappings(profile).at[row]);
    return table == LOCATIONS ? PB(Location_id)(locations(profile).at[row])
                              : PB(Function_id)(functions(profile).at[row]);
}

Profile *try_parse(bytes payload)
{
    return PB(Profile_parse)((const char *)payload.data, payload.size, scope_arena());
}

Profile *parse(bytes input)
{
    Profile *profile = try_parse(gunzip(input));
    EXPECT(profile, "upb_Decode refuses the profile");
    return profile;
}

bytes serialize(const Profile *profile)
{
    size_t size = 0;
    const char *data = PB(Profile_serialize)(profile, scope_arena(), &size);
    EXPECT(data, "upb_Encode refuses the profile");
    return (bytes){(const uint8_t *)data, size};
}

int64_t add_string(Profile *profile, const char *text)
{
    PB(Profile_add_string_table)(profile, upb_StringView_FromString(text), scope_arena());
    return (int64_t)strings(profile).count - 1;
}

const char *string_at(Profile *profile, int64_t index)
{
    if ((uint64_t)index >= strings(profile).count)
        return "";
    upb_StringView text = strings(profile).at[index];
    builder out = {0};
    for (size_t i = 0; i < text.size; i++)
        put(&out, text.data[i] ? (bytes){(const uint8_t *)&text.data[i], 1} : LITERAL("<NUL>"));
    return built_text(&out);
}

bytes unknown_fields(const void *message)
{
    builder out = {0};
    upb_StringView part;
    for (uintptr_t at = kUpb_Message_UnknownBegin; upb_Message_NextUnknown(message, &part, &at);)
        put(&out, (bytes){(const uint8_t *)part.data, part.size});
    return built(&out);
}
