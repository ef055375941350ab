#include "report/view/calls/frames.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/demangle.h"
#include "report/view/calls/attributes.h"

enum {
    LONGEST_FILE_NAME = 255, /* in the name of a frame, which each address has its own copy of */
};

/* A frame, with words for its text. It has no padding, so its bytes can be a word too. */
typedef struct frame_key {
    uint64_t address;
    int64_t line;
    uint32_t name;
    uint32_t file;
    uint32_t binary;
    uint32_t build_id;
    uint32_t is_inlined;
    uint32_t is_repaired;
} frame_key;

pl_frame_store pl_new_frame_store(pl_call_tree *tree, pl_merging merging, pl_arena *arena)
{
    PL_PUSH(arena, tree->frames) = (pl_call_frame){0};
    return (pl_frame_store){
        tree, merging, arena, pl_new_lexicon(arena), pl_new_lexicon(arena), pl_map_new(arena, 0)};
}

pl_frame_source pl_open_frame_source(pl_frame_store *store, const pl_dataset *data,
                                     const pl_originals *originals, pl_arena *scratch)
{
    return (pl_frame_source){
        .store = store,
        .data = data,
        .originals = originals,
        .hashes = originals ? pl_hash_strings(originals, data, scratch) : NULL,
        .scratch = scratch,
        .string_words = PL_NEW(scratch, uint32_t, data->strings.count),
        .build_ids = PL_NEW(scratch, uint32_t, data->mappings.count),
        .function_frames = PL_NEW(scratch, uint32_t, data->functions.count),
        .line_frames = PL_NEW(scratch, uint32_t, data->lines.count),
        .bare_frames = PL_NEW(scratch, uint32_t, data->locations.count),
    };
}

uint32_t pl_word_at(pl_frame_source *source, pl_ref string)
{
    if (pl_row_of(string) == PL_UNSET)
        return 0;
    uint32_t *word = &source->string_words[string];
    if (*word == 0)
        *word = pl_enter_word(&source->store->words, pl_text(source->data, string));
    return *word;
}

uint32_t pl_symbol_at(pl_frame_source *source, uint32_t line)
{
    const pl_dataset *data = source->data;
    uint32_t function = pl_row_of(data->lines.function[line]);
    uint32_t name = pl_word_at(source, data->functions.name[function]);
    return name ? name : pl_word_at(source, data->functions.system_name[function]);
}

static uint32_t build_id_at(pl_frame_source *source, uint32_t mapping)
{
    uint32_t *word = &source->build_ids[mapping];
    pl_ref field = source->data->mappings.build_id[mapping];
    if (*word == 0)
        *word = 1 + (field ? pl_word_at(source, field)
                           : pl_enter_word(&source->store->words,
                                           pl_build_id_of(source->data, mapping)));
    return *word - 1;
}

static uint32_t demangle(pl_frame_source *source, uint32_t symbol)
{
    pl_frame_store *store = source->store;
    pl_str text = store->words.texts.items[symbol];
    if (text.data[0] != '_')
        return symbol;
    uint32_t name = pl_map_get(&store->demangled, symbol);
    if (name != 0)
        return name;
    name = pl_enter_word(&store->words, pl_demangle(text, PL_WITH_PARAMETERS, source->scratch));
    return pl_map_add(&store->demangled, symbol, name);
}

static pl_str base_name(pl_str path)
{
    size_t size = 0;
    while (size < PL_MIN(path.size, LONGEST_FILE_NAME) && path.data[path.size - size - 1] != '/')
        size++;
    return pl_str_skip(path, path.size - size);
}

/* The word for what stands in for the name of a function. */
static uint32_t make_name(pl_frame_source *source, uint32_t mapping, const frame_key *key)
{
    const pl_mappings *mappings = &source->data->mappings;
    pl_lexicon *words = &source->store->words;
    bool is_of_binary = source->store->merging == PL_MERGE_BY_SYMBOL;
    pl_str file = base_name(words->texts.items[key->binary]);
    if (file.size == 0 && is_of_binary)
        return pl_enter_word(words, pl_str_of("<unknown>"));

    char name[sizeof "[+0xffffffffffffffff]" + LONGEST_FILE_NAME] = "[";
    size_t size = file.size > 0 ? 1 + file.size : 0;
    memcpy(name + 1, file.data, file.size);
    /* An address below its mapping is relative to the file already. */
    uint64_t start = mappings->start[mapping];
    uint64_t offset =
        key->address >= start ? key->address - start + mappings->offset[mapping] : key->address;
    if (file.size == 0)
        size += (size_t)snprintf(name, sizeof name, "0x%" PRIx64, key->address);
    else if (is_of_binary)
        name[size++] = ']';
    else
        size += (size_t)snprintf(name + size, sizeof name - size, "+0x%" PRIx64 "]", offset);
    return pl_enter_word(words, (pl_str){(const uint8_t *)name, size});
}

static frame_key describe(pl_frame_source *source, uint32_t location, uint32_t line,
                          uint32_t symbol)
{
    const pl_dataset *data = source->data;
    uint32_t mapping = pl_row_of(data->locations.mapping[location]);
    frame_key key = {
        .address = data->locations.address[location],
        .binary = pl_word_at(source, data->mappings.filename[mapping]),
        .build_id = build_id_at(source, mapping),
        .is_repaired = source->originals &&
                       !pl_is_original(source->originals, data, source->hashes, location, line),
    };
    key.name = symbol ? demangle(source, symbol) : make_name(source, mapping, &key);
    if (line != PL_NO_ROW) {
        pl_span lines = data->locations.lines[location];
        uint32_t function = pl_row_of(data->lines.function[line]);
        key.line = data->lines.line[line];
        key.file = pl_word_at(source, data->functions.filename[function]);
        key.is_inlined = line + 1 < lines.start + lines.count;
    }
    return key;
}

static uint32_t number_frame(pl_frame_store *store, const frame_key *key, uint32_t symbol)
{
    if (store->merging == PL_MERGE_BY_PLACE)
        return pl_enter_word(&store->keys, (pl_str){(const uint8_t *)key, sizeof *key});
    uint32_t words[] = {key->name, 0};
    if (store->merging == PL_MERGE_BY_SYMBOL) {
        words[0] = symbol;
        words[1] = symbol ? 0 : key->binary;
    }
    return pl_enter_word(&store->keys, (pl_str){(const uint8_t *)words, sizeof words});
}

uint32_t pl_make_frame(pl_frame_source *source, uint32_t location, uint32_t line)
{
    pl_frame_store *store = source->store;
    uint32_t function = line == PL_NO_ROW ? 0 : pl_row_of(source->data->lines.function[line]);
    if (source->function_frames[function] != 0)
        return source->function_frames[function];

    uint32_t symbol = line == PL_NO_ROW ? 0 : pl_symbol_at(source, line);
    frame_key key = describe(source, location, line, symbol);
    uint32_t number = number_frame(store, &key, symbol);
    if (number == store->tree->frames.count) {
        const pl_str *texts = store->words.texts.items;
        PL_PUSH(store->arena, store->tree->frames) = (pl_call_frame){
            .name = texts[key.name],
            .file = texts[key.file],
            .binary = texts[key.binary],
            .build_id = texts[key.build_id],
            .line = key.line,
            .address = key.address,
            .is_named = symbol != 0,
            .is_inlined = key.is_inlined,
        };
    }
    store->tree->frames.items[number].is_repaired |= key.is_repaired != 0;
    if (symbol && function && store->merging != PL_MERGE_BY_PLACE && !source->originals)
        source->function_frames[function] = number;
    return number;
}
