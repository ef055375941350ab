#include "support/message.h"

#include "google/protobuf/descriptor.upb.h"
#include "upb/message/array.h"
#include "upb/reflection/message.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

/* Loaded once, and kept until the program ends. */
static const upb_DefPool *schemas(void)
{
    static upb_DefPool *pool;
    if (pool)
        return pool;
    pool = upb_DefPool_New();
    bytes file = read_file(OTLP_DESCRIPTORS);
    const google_protobuf_FileDescriptorSet *set =
        google_protobuf_FileDescriptorSet_parse((const char *)file.data, file.size, scope_arena());
    assert_non_null(set);
    size_t count = 0;
    const google_protobuf_FileDescriptorProto *const *files =
        google_protobuf_FileDescriptorSet_file(set, &count);
    for (size_t i = 0; i < count; i++) {
        upb_Status status;
        upb_Status_Clear(&status);
        EXPECT(upb_DefPool_AddFile(pool, files[i], &status), "%s",
               upb_Status_ErrorMessage(&status));
    }
    return pool;
}

static message new_of_type(const upb_MessageDef *type)
{
    return (message){type, upb_Message_New(upb_MessageDef_MiniTable(type), scope_arena())};
}

message new_message(const char *full_name)
{
    const upb_MessageDef *type = upb_DefPool_FindMessageByName(schemas(), full_name);
    EXPECT(type, "no schema has %s", full_name);
    return new_of_type(type);
}

bool decode_into(message m, bytes payload)
{
    return upb_Decode((const char *)payload.data, payload.size, m.data,
                      upb_MessageDef_MiniTable(m.type), NULL, 0,
                      scope_arena()) == kUpb_DecodeStatus_Ok;
}

bytes encode(message m)
{
    char *data = NULL;
    size_t size = 0;
    assert_int_equal(
        upb_Encode(m.data, upb_MessageDef_MiniTable(m.type), 0, scope_arena(), &data, &size),
        kUpb_EncodeStatus_Ok);
    return (bytes){(const uint8_t *)data, size};
}

bool has_unknown_fields(message m)
{
    upb_StringView part;
    uintptr_t at = kUpb_Message_UnknownBegin;
    bool found = upb_Message_NextUnknown(m.data, &part, &at);
    for (int i = 0; !found && i < upb_MessageDef_FieldCount(m.type); i++) {
        const upb_FieldDef *field = upb_MessageDef_Field(m.type, i);
        if (!upb_FieldDef_IsSubMessage(field))
            continue;
        EACH_OF (j, m, upb_FieldDef_Name(field))
            found = found || has_unknown_fields(child_at(m, upb_FieldDef_Name(field), j));
    }
    return found;
}

static const upb_FieldDef *find_field(message m, const char *names)
{
    while (m.type) {
        size_t size = strcspn(names, "|");
        const upb_FieldDef *field = upb_MessageDef_FindFieldByNameWithSize(m.type, names, size);
        if (field || !names[size])
            return field;
        names += size + 1;
    }
    return NULL;
}

static const upb_FieldDef *require_field(message m, const char *names)
{
    const upb_FieldDef *field = find_field(m, names);
    EXPECT(field, "%s has no %s", m.type ? upb_MessageDef_FullName(m.type) : "nothing", names);
    return field;
}

bool has_field(message m, const char *names)
{
    return find_field(m, names) != NULL;
}

static int64_t as_number(const upb_FieldDef *field, upb_MessageValue value)
{
    switch (upb_FieldDef_CType(field)) {
    case kUpb_CType_Bool:
        return value.bool_val;
    case kUpb_CType_Enum:
    case kUpb_CType_Int32:
        return value.int32_val;
    case kUpb_CType_UInt32:
        return value.uint32_val;
    default:
        return value.int64_val;
    }
}

static upb_MessageValue from_number(const upb_FieldDef *field, int64_t number)
{
    switch (upb_FieldDef_CType(field)) {
    case kUpb_CType_Bool:
        return (upb_MessageValue){.bool_val = number != 0};
    case kUpb_CType_Enum:
    case kUpb_CType_Int32:
    case kUpb_CType_UInt32:
        return (upb_MessageValue){.int32_val = (int32_t)number};
    default:
        return (upb_MessageValue){.int64_val = number};
    }
}

static upb_MessageValue from_bytes(bytes content)
{
    return (upb_MessageValue){.str_val = {(const char *)content.data, content.size}};
}

static size_t length_of(message m, const upb_FieldDef *field)
{
    if (!field)
        return 0;
    if (upb_FieldDef_HasPresence(field))
        return upb_Message_HasFieldByDef(m.data, field);
    upb_MessageValue value = upb_Message_GetFieldByDef(m.data, field);
    if (upb_FieldDef_IsRepeated(field))
        return value.array_val ? upb_Array_Size(value.array_val) : 0;
    return upb_FieldDef_IsString(field) ? value.str_val.size > 0 : as_number(field, value) != 0;
}

size_t length(message m, const char *names)
{
    return length_of(m, find_field(m, names));
}

bool is_set(message m, const char *names)
{
    return length(m, names) > 0;
}

/* NULL past the end. */
static const upb_FieldDef *fetch(message m, const char *names, size_t position,
                                 upb_MessageValue *value)
{
    const upb_FieldDef *field = find_field(m, names);
    if (position >= length_of(m, field))
        return NULL;
    *value = upb_Message_GetFieldByDef(m.data, field);
    if (upb_FieldDef_IsRepeated(field))
        *value = upb_Array_Get(value->array_val, position);
    return field;
}

int64_t number_at(message m, const char *names, size_t position)
{
    upb_MessageValue value;
    const upb_FieldDef *field = fetch(m, names, position, &value);
    return field ? as_number(field, value) : 0;
}

bytes bytes_at(message m, const char *names, size_t position)
{
    upb_MessageValue value;
    if (!fetch(m, names, position, &value) || value.str_val.size == 0)
        return LITERAL("");
    return (bytes){(const uint8_t *)value.str_val.data, value.str_val.size};
}

message child_at(message m, const char *names, size_t position)
{
    upb_MessageValue value;
    const upb_FieldDef *field = fetch(m, names, position, &value);
    return field ? (message){upb_FieldDef_MessageSubDef(field), (upb_Message *)value.msg_val}
                 : (message){0};
}

static upb_Array *array_of(message m, const upb_FieldDef *field)
{
    return upb_Message_Mutable(m.data, field, scope_arena()).array;
}

static void add(message m, const upb_FieldDef *field, upb_MessageValue value)
{
    assert_true(upb_FieldDef_IsRepeated(field)
                    ? upb_Array_Append(array_of(m, field), value, scope_arena())
                    : upb_Message_SetFieldByDef(m.data, field, value, scope_arena()));
}

void add_number(message m, const char *names, int64_t number)
{
    const upb_FieldDef *field = require_field(m, names);
    add(m, field, from_number(field, number));
}

void add_bytes(message m, const char *names, bytes content)
{
    add(m, require_field(m, names), from_bytes(content));
}

message add_child(message m, const char *names)
{
    const upb_FieldDef *field = require_field(m, names);
    message child = new_of_type(upb_FieldDef_MessageSubDef(field));
    add(m, field, (upb_MessageValue){.msg_val = child.data});
    return child;
}

void offer_number(message m, const char *names, int64_t number)
{
    if (has_field(m, names))
        add_number(m, names, number);
}

static void replace(message m, const upb_FieldDef *field, size_t position, upb_MessageValue value)
{
    if (!upb_FieldDef_IsRepeated(field)) {
        add(m, field, value);
        return;
    }
    assert_true(position < length_of(m, field));
    upb_Array_Set(array_of(m, field), position, value);
}

void replace_number(message m, const char *names, size_t position, int64_t number)
{
    const upb_FieldDef *field = require_field(m, names);
    replace(m, field, position, from_number(field, number));
}

void replace_bytes(message m, const char *names, size_t position, bytes content)
{
    replace(m, require_field(m, names), position, from_bytes(content));
}

void remove_first(message m, const char *names)
{
    assert_true(is_set(m, names));
    upb_Array_Delete(array_of(m, require_field(m, names)), 0, 1);
}

void clear(message m, const char *names)
{
    upb_Message_ClearFieldByDef(m.data, require_field(m, names));
}
