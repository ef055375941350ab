/* pprof profiles as upb messages. */
#ifndef TESTS_SUPPORT_PPROF_H
#define TESTS_SUPPORT_PPROF_H

#include "pprof/pprof.upb.h"
#include "support/bytes.h"

#define PB(name) proflint_pprof_##name

typedef PB(Profile) Profile;
typedef PB(ValueType) ValueType;
typedef PB(Sample) Sample;
typedef PB(Label) Label;
typedef PB(Mapping) Mapping;
typedef PB(Location) Location;
typedef PB(Line) Line;
typedef PB(Function) Function;

/* The repeated fields. Each is a function, such as samples(profile), that gives the field as
 * `count` and `at`. Adding to the field outdates the result. */
#define REPEATED_FIELDS(REPEATED)                            \
    REPEATED(types, Profile, sample_type, ValueType *)       \
    REPEATED(samples, Profile, sample, Sample *)             \
    REPEATED(mappings, Profile, mapping, Mapping *)          \
    REPEATED(locations, Profile, location, Location *)       \
    REPEATED(functions, Profile, function, Function *)       \
    REPEATED(strings, Profile, string_table, upb_StringView) \
    REPEATED(comments, Profile, comment, int64_t)            \
    REPEATED(frames, Sample, location_id, uint64_t)          \
    REPEATED(values, Sample, value, int64_t)                 \
    REPEATED(labels, Sample, label, Label *)                 \
    REPEATED(lines, Location, line, Line *)

#define DECLARE_LIST(name, Owner, field, Item) \
    typedef struct name##_list {               \
        size_t count;                          \
        __typeof__(Item) *at;                  \
    } name##_list;                             \
    name##_list name(PB(Owner) * owner);
REPEATED_FIELDS(DECLARE_LIST)

#define EACH(index, list) for (size_t index = 0; (index) < (list).count; (index)++)

/* The tables whose rows carry ids. */
typedef enum id_table {
    MAPPINGS,
    LOCATIONS,
    FUNCTIONS,
    ID_TABLE_COUNT,
} id_table;

size_t row_count(Profile *profile, id_table table);
uint64_t id_at(Profile *profile, id_table table, size_t row);

/* NULL where upb_Decode refuses the payload. */
Profile *try_parse(bytes payload);

/* Of plain or gzipped bytes, which must decode. */
Profile *parse(bytes input);
bytes serialize(const Profile *profile);

/* Appends a string to the table and returns its index. */
int64_t add_string(Profile *profile, const char *text);

/* "" for an index out of range. */
const char *string_at(Profile *profile, int64_t index);

bytes unknown_fields(const void *message);

#endif
