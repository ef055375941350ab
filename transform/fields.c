#include "transform/fields.h"

#include "transform/any.h"
#include "transform/comments.h"

/* The key to write, then any that the Collector's translator once wrote. */
static const char *const keys[PL_COLUMN_COUNT][3] = {
    [PL_PROFILE_DROP_FRAMES] = {"pprof.profile.drop_frames", "drop_frames"},
    [PL_PROFILE_KEEP_FRAMES] = {"pprof.profile.keep_frames", "keep_frames"},
    [PL_PROFILE_DOC_URL] = {"pprof.profile.doc_url", "doc_url"},
    [PL_LOCATION_FRAME_TYPE] = {PL_KEY_FRAME_TYPE},
    [PL_LOCATION_IS_FOLDED] = {"pprof.location.is_folded"},
    [PL_MAPPING_HAS_FUNCTIONS] = {PL_KEY_HAS_FUNCTIONS},
    [PL_MAPPING_HAS_FILENAMES] = {PL_KEY_HAS_FILENAMES},
    [PL_MAPPING_HAS_LINE_NUMBERS] = {PL_KEY_HAS_LINE_NUMBERS},
    [PL_MAPPING_HAS_INLINE_FRAMES] = {PL_KEY_HAS_INLINE_FRAMES},
};

/* Best first. */
enum {
    GNU,
    GO,
    HASH,
    OLD_HASH,
    OTHER,
    BUILD_ID_KEY_COUNT,
};

static const char *const build_id_keys[BUILD_ID_KEY_COUNT] = {
    [GNU] = PL_KEY_BUILD_ID "gnu",      [GO] = PL_KEY_BUILD_ID "go",
    [HASH] = PL_KEY_BUILD_ID "htlhash", [OLD_HASH] = PL_KEY_BUILD_ID "profiling",
    [OTHER] = PL_KEY_BUILD_ID "other",
};

/* Takes the first tag with this key and kind of value off the list; NULL if there is none. */
static const pl_tag *take(pl_draft *out, const char *key, pl_any_kind kind)
{
    for (size_t i = 0; i < out->list.count; i++) {
        const pl_tag *tag = out->list.items[i];
        if (pl_str_is(pl_word_text(out, tag->key), key) && pl_tag_value(out, tag).kind == kind) {
            memmove(out->list.items + i, out->list.items + i + 1,
                    (--out->list.count - i) * sizeof *out->list.items);
            return tag;
        }
    }
    return NULL;
}

/* Lists a field's tag, in the place of an attribute with its key. */
static void put(pl_draft *out, pl_tag *tag)
{
    for (size_t i = 0; i < out->list.count; i++) {
        if (out->list.items[i]->key == tag->key) {
            pl_omit(out->omissions, "attributes that contradict a field",
                    out->list.items[i] != tag);
            out->list.items[i] = tag;
            return;
        }
    }
    pl_list_tag(out, tag);
}

static pl_word word_of(pl_draft *out, const char *text)
{
    return pl_word_of(out, pl_str_of(text));
}

bool pl_carry_flag(pl_copier *copier, pl_column column, uint32_t row)
{
    pl_draft *out = copier->out;
    bool flag = ((const bool *)pl_cells(copier->from, column))[row];
    if (pl_has(out->data, column)) {
        const pl_tag *tag = take(out, keys[column][0], PL_ANY_BOOL);
        return flag || (tag && pl_tag_value(out, tag).number);
    }
    if (flag)
        put(out, pl_number_tag(out, word_of(out, keys[column][0]), PL_ANY_BOOL, true, 0));
    return false;
}

pl_word pl_carry_text(pl_copier *copier, pl_column column, uint32_t row)
{
    pl_draft *out = copier->out;
    pl_word text = pl_copy_word(copier, pl_refs(copier->from, column)[row]);
    if (!pl_has(out->data, column)) {
        if (text != 0)
            put(out, pl_string_tag(out, word_of(out, keys[column][0]), text, 0));
        return 0;
    }
    for (const char *const *key = keys[column]; *key && text == 0; key++) {
        const pl_tag *tag = take(out, *key, PL_ANY_STRING);
        text = tag ? tag->value : 0;
    }
    return text;
}

/* ---- Build ids ---- */

enum {
    KIND_BINARY_HASH = 1, /* of the enum BuildIdKind */
    HASH_DIGITS = 32,
};

/* Two to four hashes in URL-safe base64, with slashes between. */
static bool is_go_build_id(pl_str id)
{
    size_t slashes = 0;
    for (size_t i = 0; i < id.size; i++) {
        uint8_t c = id.data[i];
        bool is_letter = pl_is_letter(c);
        if (c == '/' && i > 0 && i + 1 < id.size)
            slashes++;
        else if (!is_letter && (c < '0' || c > '9') && c != '-' && c != '_')
            return false;
    }
    return slashes >= 1 && slashes <= 3;
}

static unsigned shape_of(pl_str id, int64_t kind)
{
    if (!pl_str_is_hex(id))
        return is_go_build_id(id) ? GO : OTHER;
    if (kind != KIND_BINARY_HASH)
        return GNU;
    return id.size == HASH_DIGITS ? HASH : OTHER;
}

pl_word pl_carry_build_id(pl_copier *copier, uint32_t mapping)
{
    pl_draft *out = copier->out;
    pl_word id = pl_copy_word(copier, copier->from->mappings.build_id[mapping]);
    int64_t kind = id ? copier->from->mappings.build_id_kind[mapping] : 0;
    if (pl_has(out->data, PL_MAPPING_BUILD_ID)) {
        pl_omit(out->omissions, "build id kinds", kind != 0);
        for (unsigned shape = 0; shape < BUILD_ID_KEY_COUNT && id == 0; shape++) {
            const pl_tag *tag = take(out, build_id_keys[shape], PL_ANY_STRING);
            id = tag ? tag->value : 0;
        }
        return id;
    }
    if (id != 0) {
        unsigned shape = shape_of(pl_word_text(out, id), kind);
        pl_omit(out->omissions, "build id kinds", kind != 0 && shape != HASH);
        put(out, pl_string_tag(out, word_of(out, build_id_keys[shape]), id, 0));
    }
    return 0;
}

/* ---- Comments ---- */

/* The translator once wrote an attribute for each comment, with its number after the key. */
static bool is_comment_key(pl_str key)
{
    if (!pl_str_starts_with(key, PL_KEY_PPROF_COMMENT "."))
        return pl_str_is(key, PL_KEY_PPROF_COMMENT);
    for (size_t i = sizeof PL_KEY_PPROF_COMMENT; i < key.size; i++)
        if (key.data[i] < '0' || key.data[i] > '9')
            return false;
    return true;
}

/* Returns whether the tag holds comments. */
static bool take_comments(pl_draft *out, pl_tag *tag)
{
    pl_any any = pl_tag_value(out, tag);
    if (!is_comment_key(pl_word_text(out, tag->key)) ||
        (!tag->is_string && any.kind != PL_ANY_ARRAY))
        return false;
    if (tag->is_spent)
        return true;
    /* A target without an envelope has one list of comments, however many profiles go into it. */
    tag->is_spent = !pl_has(out->data, PL_ROOT_RESOURCE_GROUPS);

    if (tag->is_string) {
        /* One revision joined the comments, and so wrote an empty string for none. */
        if (tag->value != 0 || !pl_str_is(pl_word_text(out, tag->key), PL_KEY_PPROF_COMMENT))
            PL_PUSH(out->arena, out->comments) = tag->value;
        return true;
    }
    for (pl_str item; pl_take_item(&any.content, &item);) {
        pl_append_rendered(pl_fresh_bytes(out), pl_parse_any(item));
        pl_word comment = pl_word_of(out, pl_buffer_bytes(&out->bytes));
        PL_PUSH(out->arena, out->comments) = comment;
    }
    return true;
}

static void list_comments(pl_draft *out)
{
    pl_buffer *bytes = pl_fresh_bytes(out);
    size_t start = pl_open_length(bytes, PL_ANY_ARRAY);
    for (size_t i = 0; i < out->comments.count; i++) {
        size_t item = pl_open_length(bytes, PL_ANY_ITEM);
        pl_put_bytes(bytes, PL_ANY_STRING, pl_word_text(out, out->comments.items[i]));
        pl_close_length(bytes, item);
    }
    pl_close_length(bytes, start);
    put(out, pl_value_tag(out, word_of(out, PL_KEY_PPROF_COMMENT), pl_buffer_bytes(bytes), 0));
    out->comments.count = 0;
}

void pl_carry_comments(pl_copier *copier, uint32_t profile)
{
    pl_draft *out = copier->out;
    out->comments.count = 0;
    PL_EACH_ITEM (row, copier->from->profiles.comments[profile]) {
        pl_word comment = pl_copy_word(copier, copier->from->comments.text[row]);
        PL_PUSH(out->arena, out->comments) = comment;
    }
    bool has_field = pl_has(out->data, PL_PROFILE_COMMENTS);
    if (!has_field && out->comments.count == 0)
        return;

    size_t kept = 0;
    for (size_t i = 0; i < out->list.count; i++)
        if (!take_comments(out, out->list.items[i]))
            out->list.items[kept++] = out->list.items[i];
    out->list.count = kept;
    if (!has_field)
        list_comments(out);
}
