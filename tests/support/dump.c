#include "support/dump.h"

typedef struct pipes {
    bytes input;
    builder output;
    size_t largest_chunk;
} pipes;

static ptrdiff_t take(void *context, void *buffer, size_t size)
{
    pipes *p = context;
    size = size < p->input.size ? size : p->input.size;
    if (size > 0) {
        memcpy(buffer, p->input.data, size);
        p->input = slice(p->input, size, p->input.size);
    }
    return (ptrdiff_t)size;
}

static bool keep(void *context, const char *name, const void *data, size_t size)
{
    pipes *p = context;
    put(&p->output, (bytes){data, size});
    p->largest_chunk = size > p->largest_chunk ? size : p->largest_chunk;
    return !name;
}

static const char *next_line(const char *line)
{
    while (*line++ != '\n')
        continue;
    return line;
}

/* Whether the line is of a field or of bytes, which start with a number. */
static bool read_offset(const char *line, uint64_t *offset)
{
    while (*line == ' ')
        line++;
    for (*offset = 0; *line >= '0' && *line <= '9'; line++) {
        *offset = *offset * 10 + (uint64_t)(*line - '0');
        if (line[1] == ' ')
            return true;
    }
    return false;
}

static void expect_printable(dump shown)
{
    for (size_t i = 0; i < shown.size; i++) {
        uint8_t byte = (uint8_t)shown.text[i];
        bool is_c1 = byte == 0xc2 && (uint8_t)shown.text[i + 1] < 0xa0;
        EXPECT(byte == '\n' || (byte >= ' ' && byte != 0x7f && byte < 0xf8 && !is_c1),
               "byte %zu of the view is 0x%02x", i, byte);
    }
    assert_true(shown.size == 0 || shown.text[shown.size - 1] == '\n');
}

static void expect_lines_in_order(dump shown)
{
    uint64_t last = 0;
    for (const char *line = shown.text; *line; line = next_line(line)) {
        uint64_t offset;
        if (*line == '\n') {
            last = 0;
        } else if (read_offset(line, &offset)) {
            EXPECT(offset >= last, "offset %" PRIu64 " follows %" PRIu64, offset, last);
            last = offset;
        }
    }
}

static void expect_marked(dump shown, const proflint_report *validation)
{
    const proflint_finding *finding;
    size_t i = 0;
    for (; (finding = proflint_report_finding(validation, i)); i++) {
        const proflint_finding *twin = proflint_report_finding(shown.report, i);
        assert_non_null(twin);
        assert_string_equal(twin->path, finding->path);
        assert_int_equal(twin->offset, finding->offset);
        assert_int_equal(twin->count, finding->count);
        assert_int_equal(twin->place_count, finding->place_count);
        expect_in(shown, text_of("[%s]: %s", finding->rule, finding->message));
    }
    assert_null(proflint_report_finding(shown.report, i));
}

dump view_of(const char *view, proflint_options *options, bytes input)
{
    options = options ? options : new_options();
    assert_int_equal(proflint_options_set_view(options, view), PROFLINT_OK);
    pipes p = {.input = input};
    proflint_report *report = new_report();
    assert_int_equal(proflint_run_stream(report, options, PROFLINT_SHOW, take, keep, &p, 0),
                     PROFLINT_OK);
    dump shown = {p.output.size > 0 ? built_text(&p.output) : "", p.output.size, p.largest_chunk,
                  report};
    expect_printable(shown);
    return shown;
}

dump dump_of(proflint_options *options, bytes input)
{
    dump shown = view_of("dump", options, input);
    assert_true(proflint_report_ok(shown.report) && shown.size > 0);
    expect_lines_in_order(shown);
    expect_marked(shown, validate(options, input));
    return shown;
}

void expect_in(dump shown, const char *part)
{
    EXPECT(strstr(shown.text, part), "the dump lacks `%s`:\n%.6000s", part, shown.text);
}

size_t count_in(dump shown, const char *part)
{
    size_t size = strlen(part);
    size_t count = 0;
    for (size_t i = 0; i + size <= shown.size; i++)
        count += shown.text[i] == *part && memcmp(shown.text + i, part, size) == 0;
    return count;
}

const char *line_at(dump shown, uint64_t offset)
{
    const char *found = NULL;
    uint64_t start;
    for (const char *line = shown.text; *line; line = next_line(line))
        if (read_offset(line, &start) && start <= offset)
            found = line;
    EXPECT(found, "no line holds offset %" PRIu64, offset);
    return text_of("%.*s", (int)(next_line(found) - found - 1), found);
}
