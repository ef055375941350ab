#include "proto/parca/schema.h"

#define ID .scalar = PL_BYTES, .is_opaque = true
#define REPORT .scalar = PL_BYTES, .is_opaque = true
#define LIST(of) .kind = (of), .is_repeated = true

/* clang-format off */
const pl_parca_message pl_parca_schema[PL_PARCA_KIND_COUNT] = {
    [PL_PARCA_RESPONSE] = {"QueryResponse", {
        [5] = {"flamegraph", .kind = PL_PARCA_GRAPH},
        [6] = {"pprof", .scalar = PL_BYTES},
        [7] = {"top", REPORT},
        [8] = {"callgraph", REPORT},
        [9] = {"total", .scalar = PL_INT64},
        [10] = {"filtered", .scalar = PL_INT64},
        [11] = {"flamegraph_arrow", "flamegraphArrow", REPORT},
        [12] = {"source", REPORT},
        [13] = {"table_arrow", "tableArrow", REPORT},
        [14] = {"profile_metadata", "profileMetadata", REPORT},
    }},
    [PL_PARCA_GRAPH] = {"Flamegraph", {
        [1] = {"root", .kind = PL_PARCA_ROOT},
        [2] = {"total", .scalar = PL_INT64},
        [3] = {"unit", .scalar = PL_STRING},
        [4] = {"height", .scalar = PL_INT32},
        [5] = {"string_table", "stringTable", PL_STRING, .is_repeated = true},
        [6] = {"locations", LIST(PL_PARCA_LOCATION)},
        [7] = {"mapping", LIST(PL_PARCA_MAPPING)},
        [8] = {"function", LIST(PL_PARCA_FUNCTION)},
        [9] = {"untrimmed_total", "untrimmedTotal", .scalar = PL_INT64},
        [10] = {"trimmed", .scalar = PL_INT64},
    }},
    [PL_PARCA_ROOT] = {"FlamegraphRootNode", {
        [1] = {"cumulative", .scalar = PL_INT64},
        [2] = {"diff", .scalar = PL_INT64},
        [3] = {"children", LIST(PL_PARCA_NODE)},
    }},
    [PL_PARCA_NODE] = {"FlamegraphNode", {
        [1] = {"meta", .kind = PL_PARCA_META},
        [2] = {"cumulative", .scalar = PL_INT64},
        [3] = {"diff", .scalar = PL_INT64},
        [4] = {"children", LIST(PL_PARCA_NODE)},
    }},
    [PL_PARCA_META] = {"FlamegraphNodeMeta", {
        [1] = {"location", .kind = PL_PARCA_LOCATION},
        [2] = {"mapping", .kind = PL_PARCA_MAPPING},
        [3] = {"function", .kind = PL_PARCA_FUNCTION},
        [4] = {"line", .kind = PL_PARCA_LINE},
        [5] = {"location_index", "locationIndex", PL_UINT32, .column = PL_FRAME_LOCATION},
        [6] = {"line_index", "lineIndex", PL_UINT32, .column = PL_STACK_LINE},
    }},
    [PL_PARCA_LOCATION] = {"Location", {
        [1] = {"id", ID},
        [2] = {"address", NULL, PL_UINT64, .column = PL_LOCATION_ADDRESS},
        [4] = {"mapping_id", "mappingId", ID},
        [5] = {"is_folded", "isFolded", PL_BOOL, .column = PL_LOCATION_IS_FOLDED},
        [6] = {"lines", LIST(PL_PARCA_LINE)},
        [7] = {"mapping_index", "mappingIndex", PL_UINT32, .column = PL_LOCATION_MAPPING},
    }},
    [PL_PARCA_LINE] = {"Line", {
        [1] = {"function_id", "functionId", ID},
        [2] = {"line", NULL, PL_INT64, .column = PL_LINE_NUMBER},
        [3] = {"function_index", "functionIndex", PL_UINT32, .column = PL_LINE_FUNCTION},
    }},
    [PL_PARCA_FUNCTION] = {"Function", {
        [1] = {"id", ID},
        [2] = {"start_line", "startLine", PL_INT64, .column = PL_FUNCTION_START_LINE},
        [3] = {"name", .scalar = PL_STRING},
        [4] = {"system_name", "systemName", .scalar = PL_STRING},
        [5] = {"filename", .scalar = PL_STRING},
        [6] = {"name_string_index", "nameStringIndex", PL_UINT32,
               .column = PL_FUNCTION_NAME, .text_field = 3},
        [7] = {"system_name_string_index", "systemNameStringIndex", PL_UINT32,
               .column = PL_FUNCTION_SYSTEM_NAME, .text_field = 4},
        [8] = {"filename_string_index", "filenameStringIndex", PL_UINT32,
               .column = PL_FUNCTION_FILENAME, .text_field = 5},
    }},
    [PL_PARCA_MAPPING] = {"Mapping", {
        [1] = {"id", ID},
        [2] = {"start", NULL, PL_UINT64, .column = PL_MAPPING_START},
        [3] = {"limit", NULL, PL_UINT64, .column = PL_MAPPING_LIMIT},
        [4] = {"offset", NULL, PL_UINT64, .column = PL_MAPPING_OFFSET},
        [5] = {"file", .scalar = PL_STRING},
        [6] = {"build_id", "buildId", .scalar = PL_STRING},
        [7] = {"has_functions", "hasFunctions", PL_BOOL, .column = PL_MAPPING_HAS_FUNCTIONS},
        [8] = {"has_filenames", "hasFilenames", PL_BOOL, .column = PL_MAPPING_HAS_FILENAMES},
        [9] = {"has_line_numbers", "hasLineNumbers", PL_BOOL,
               .column = PL_MAPPING_HAS_LINE_NUMBERS},
        [10] = {"has_inline_frames", "hasInlineFrames", PL_BOOL,
                .column = PL_MAPPING_HAS_INLINE_FRAMES},
        [11] = {"file_string_index", "fileStringIndex", PL_UINT32,
                .column = PL_MAPPING_FILENAME, .text_field = 5},
        [12] = {"build_id_string_index", "buildIdStringIndex", PL_UINT32,
                .column = PL_MAPPING_BUILD_ID, .text_field = 6},
    }},
};
/* clang-format on */

const pl_parca_table pl_parca_tables[4] = {
    {PL_STRINGS, PL_GRAPH_FIELD_STRINGS},
    {PL_MAPPINGS, PL_GRAPH_FIELD_MAPPINGS},
    {PL_FUNCTIONS, PL_GRAPH_FIELD_FUNCTIONS},
    {PL_LOCATIONS, PL_GRAPH_FIELD_LOCATIONS},
};

unsigned pl_parca_number_of_key(pl_parca_kind kind, pl_str key)
{
    for (unsigned number = 1; key.size > 0 && number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(kind, number);
        if (member->name && (uint8_t)member->name[0] == key.data[0] &&
            (pl_str_is(key, member->name) ||
             (member->json_name && pl_str_is(key, member->json_name))))
            return number;
    }
    return 0;
}
