#include "base/utf8.h"

#include "base/fixture.h"
#include "support/bytes.h"

static size_t valid_prefix(bytes text)
{
    return pl_utf8_valid_prefix((pl_str){exact_copy(text).data, text.size});
}

/* In `size` bytes, even where that is overlong. */
static pl_str encode(uint8_t out[static 4], uint32_t code, size_t size)
{
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        out[i] = (uint8_t)(0x80 | (code & 0x3f));
    out[0] = (uint8_t)(leads[size] | code);
    return (pl_str){out, size};
}

TEST(only_the_shortest_form_of_a_scalar_value_is_valid)
{
    static const uint32_t ends[] = {0, 0x80, 0x800, 0x10000, 0x200000};
    uint8_t room[4];
    for (size_t size = 1; size <= 4; size++) {
        for (uint32_t code = 0; code < ends[size]; code++) {
            bool is_valid =
                code >= ends[size - 1] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
            EXPECT(pl_utf8_valid_prefix(encode(room, code, size)) == (is_valid ? size : 0),
                   "U+%04X in %zu bytes", code, size);
        }
    }
}

TEST(a_bad_byte_is_seen_at_every_position)
{
    bytes ascii = LITERAL("longer than three words of eight bytes");
    for (size_t size = 0; size <= ascii.size; size++) {
        assert_int_equal(valid_prefix(slice(ascii, 0, size)), size);
        for (size_t at = 0; at < size; at++)
            assert_int_equal(valid_prefix(with_byte(slice(ascii, 0, size), at, 0x80)), at);
    }
}

TEST(a_cut_character_is_invalid)
{
    assert_int_equal(valid_prefix(LITERAL("é\xf0\x9f\x94")), 2);
    assert_int_equal(valid_prefix(LITERAL("é\xe2\x82z")), 2);
    assert_int_equal(valid_prefix(LITERAL("\xf8\x88\x80\x80\x80")), 0);
}

static const char *escaped(void (*append)(pl_buffer *, pl_str), bytes text)
{
    pl_buffer out = {.arena = new_arena()};
    append(&out, (pl_str){text.data, text.size});
    return pl_buffer_text(&out);
}

TEST(each_escape_takes_what_it_promises)
{
    bytes text = LITERAL("é\\\n\xff");
    assert_string_equal(escaped(pl_append_valid, text), "é\\\n\\xff");
    assert_string_equal(escaped(pl_append_reversible, text), "é\\x5c\n\\xff");
    assert_string_equal(escaped(pl_append_printable, text), "é\\\\x0a\\xff");
    assert_string_equal(escaped(pl_append_printable, LITERAL("\0\x1b\x7f\xc2\x9b\xe2\x80\xa8")),
                        "\\x00\\x1b\\x7f\\xc2\\x9b\\xe2\\x80\\xa8");
}

TEST(an_excerpt_keeps_both_ends_and_whole_characters)
{
    pl_arena *arena = new_arena();
    assert_string_equal(pl_excerpt(arena, pl_str_of("short")), "short");
    for (int shift = 1; shift <= 4; shift++) {
        builder text = {0};
        put_text(&text, text_of("%.*s", shift, "<<<<"));
        for (int i = 0; i < 100; i++)
            put_text(&text, "🔥");
        put_text(&text, text_of("%.*s", shift, ">>>>"));
        const char *excerpt = pl_excerpt(arena, pl_str_of(built_text(&text)));
        assert_in_range(strlen(excerpt), 50, 120);
        assert_true(strstr(excerpt, "<🔥") && strstr(excerpt, "🔥...🔥") && strstr(excerpt, "🔥>"));
    }
}

enum {
    TEXT_COUNT = 70,
    TEXT_SIZE = 9,
};

/* `gap` is 2 for a string table on the wire. A byte between two texts belongs to neither. */
static void check_next_non_ascii(size_t gap, size_t odd_byte)
{
    uint8_t room[TEXT_COUNT * (TEXT_SIZE + 3)];
    pl_str texts[TEXT_COUNT];
    size_t stride = TEXT_SIZE + gap;
    memset(room, 'a', sizeof room);
    room[odd_byte] = 0x80;
    for (size_t i = 0; i < TEXT_COUNT; i++)
        texts[i] = (pl_str){room + i * stride, TEXT_SIZE};
    uint32_t holder = odd_byte % stride < TEXT_SIZE ? (uint32_t)(odd_byte / stride) : TEXT_COUNT;
    for (uint32_t from = 0; from <= TEXT_COUNT; from += 7)
        assert_int_equal(pl_next_non_ascii(texts, from, TEXT_COUNT),
                         from <= holder ? holder : TEXT_COUNT);
}

TEST(the_one_text_that_is_not_ascii_is_found_among_its_neighbours)
{
    for (size_t gap = 0; gap <= 3; gap++)
        for (size_t odd_byte = 0; odd_byte < TEXT_COUNT * (TEXT_SIZE + gap); odd_byte++)
            check_next_non_ascii(gap, odd_byte);
    assert_int_equal(pl_next_non_ascii((pl_str[3]){0}, 0, 3), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(only_the_shortest_form_of_a_scalar_value_is_valid),
        CASE(a_bad_byte_is_seen_at_every_position),
        CASE(the_one_text_that_is_not_ascii_is_found_among_its_neighbours),
        CASE(a_cut_character_is_invalid),
        CASE(each_escape_takes_what_it_promises),
        CASE(an_excerpt_keeps_both_ends_and_whole_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
