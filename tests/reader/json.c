/* OTLP/JSON to the wire format and back. Texts are written here with ' for ". */
#include "proto/json/json.h"

#include <locale.h>
#include <math.h>

#include "base/base64.h"
#include "proto/json/number.h"
#include "proto/json/offsets.h"
#include "proto/json/parse.h"
#include "proto/otlp/otlp.h"
#include "support/bytes.h"
#include "support/random.h"

#define PROFILE(members) "{'resourceProfiles':[{'scopeProfiles':[{'profiles':[{" members "}]}]}]}"
#define DICTIONARY(members) "{'dictionary':{" members "}}"
#define VALUE(members) DICTIONARY("'attributeTable':[{'value':{" members "}}]")
#define LINK(members) DICTIONARY("'linkTable':[{" members "}]")

/* Every kind of token and of field, as the writer spells them. */
static const char *const sample =
    "{'resourceProfiles':[{'resource':{'attributes':[{'key':'k','value':{'kvlistValue':{'values':["
    "{'key':'a','value':{'arrayValue':{'values':[{'boolValue':false},{'doubleValue':-1.5},{}]}}}]}}"
    "}],"
    "'entityRefs':[{'type':'host','idKeys':['','k']}]},'scopeProfiles':[{'profiles':[{"
    "'sampleType':{'typeStrindex':1},'samples':[{'stackIndex':1,'values':['-1','0','300'],"
    "'timestampsUnixNano':['18446744073709551615']}],'profileId':'000102030405060708090a0b0c0d0e0f'"
    ","
    "'originalPayload':'+/8=','extra':{'a':[null,true,1e3],'b':{}}}]}]}],"
    "'dictionary':{'stringTable':['','a\\n\\'\\u0001\xc3\xa9']}}";

static const pl_json_style one_line = {NULL, "\n"};

/* A failed allocation finds nowhere to go, and crashes the test. */
static pl_pool pool = {.budget = SIZE_MAX};
static pl_arena arena = {.pool = &pool};

static pl_str str_of(bytes content)
{
    return (pl_str){content.data, content.size};
}

static char *quoted(const char *text)
{
    char *copy = text_of("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static pl_document read_bytes(bytes text, const pl_layout *layout)
{
    pl_document document = {.text = str_of(exact_copy(text))};
    pl_json_to_wire(&document, layout, &(pl_json_places){.arena = &arena}, &arena, &arena);
    return document;
}

static pl_document read_text(const char *text)
{
    return read_bytes(bytes_of(quoted(text)), NULL);
}

static const char *write_payload(pl_str payload, const pl_layout *layout, pl_json_style style)
{
    pl_buffer out = {.arena = &arena};
    pl_wire_to_json(&out, payload, layout, style);
    return pl_buffer_text(&out);
}

static const char *rewrite(const pl_document *document)
{
    return write_payload(document->payload, document->layout, one_line);
}

static uint64_t damage_count(const pl_document *document)
{
    uint64_t count = 0;
    for (size_t kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++)
        count += document->damage[kind].count;
    return count;
}

static void expect_read_as(const char *text, const char *canonical)
{
    pl_document document = read_text(text);
    EXPECT(damage_count(&document) == 0, "%s has damage", text);
    assert_string_equal(rewrite(&document), quoted(canonical));
}

static void expect_kept(const char *text)
{
    expect_read_as(text, text);
}

/* The text has one fault, which starts where `at` first occurs. */
static pl_document expect_damage(const char *text, pl_damage_kind kind, const char *at,
                                 const char *description)
{
    pl_document document = read_text(text);
    const pl_damage *damage = &document.damage[kind];
    EXPECT(damage->count == 1 && damage_count(&document) == 1, "%s has other damage", text);
    assert_int_equal(damage->offset, strstr(text, at) - text);
    if (description)
        assert_string_equal(damage->description, quoted(description));
    return document;
}

TEST(fields_get_their_numbers_and_wire_types)
{
    pl_document document =
        read_text(PROFILE("'samples':[{'stackIndex':-1,'linkIndex':0,'attributeIndices':[],"
                          "'values':[0,'300'],'timestampsUnixNano':['258']}],'periodType':{}"));
    bytes expected = LITERAL("\x0a\x22\x12\x20\x12\x1e\x12\x1a"
                             "\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                             "\x22\x03\x00\xac\x02"
                             "\x2a\x08\x02\x01\0\0\0\0\0\0"
                             "\x2a\x00");
    assert_int_equal(document.payload.size, expected.size);
    assert_memory_equal(document.payload.data, expected.data, expected.size);
    expect_kept(sample);
}

TEST(order_space_null_and_a_bom_make_no_difference)
{
    expect_read_as(
        "\xef\xbb\xbf\r\n{ 'dictionary' : {'string\\u0054able':['']},\r\n\t'resourceProfiles':"
        "[{'resource':null,'schemaUrl':''}], 'mappingTable':null}\r\n",
        "{'resourceProfiles':[{}],'dictionary':{'stringTable':['']}}");
    expect_read_as(PROFILE("'period':5,'period':0"), PROFILE("'period':'0'"));
}

TEST(zeros_are_kept_where_they_differ_from_nothing)
{
    expect_kept(PROFILE("'sample':[{'linkIndex':0}],'locationIndices':[0]"));
    expect_read_as(PROFILE("'samples':[{'linkIndex':0}]"), PROFILE("'samples':[{}]"));
    expect_kept(VALUE("'stringValue':''"));
    expect_kept(VALUE("'intValue':'0'"));
    expect_kept(VALUE("'doubleValue':0"));
    expect_kept(VALUE("'bytesValue':''"));
    expect_kept(VALUE("'arrayValue':{}"));
    expect_kept(VALUE("'stringValueStrindex':0"));
}

TEST(integers_are_exact)
{
    static const char *const cases[][2] = {
        {"9007199254740993", "9007199254740993"},
        {"9223372036854775807", "9223372036854775807"},
        {"'-9223372036854775808'", "-9223372036854775808"},
        {"9.007199254740993e15", "9007199254740993"},
        {"1e3", "1000"},
        {"'1E+3'", "1000"},
        {"1.0", "1"},
        {"-0", "0"},
        {"100000000000000000000000e-22", "10"},
        {"0e99999999999999999999", "0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_read_as(text_of(VALUE("'intValue':%s"), cases[i][0]),
                       text_of(VALUE("'intValue':'%s'"), cases[i][1]));
    expect_read_as(PROFILE("'droppedAttributesCount':'4294967295'"),
                   PROFILE("'droppedAttributesCount':4294967295"));
    expect_kept(PROFILE("'attributeIndices':[-2147483648,2147483647]"));
}

TEST(a_value_that_does_not_fit_is_skipped)
{
    static const char *const cases[][2] = {
        {"period", "9223372036854775808"},
        {"period", "-9223372036854775809"},
        {"period", "1.5"},
        {"period", "1e-1"},
        {"period", "1e99999999999999999999"},
        {"period", "''"},
        {"period", "'0x10'"},
        {"period", "true"},
        {"period", "[[1],{'a':2}]"},
        {"durationNano", "-1"},
        {"durationNano", "18446744073709551616"},
        {"droppedAttributesCount", "4294967296"},
        {"originalPayloadFormat", "7"},
        {"originalPayload", "'a b='"},
        {"originalPayload", "'AAAAA'"},
        {"profileId", "'abc'"},
        {"periodType", "'x'"},
        {"attributeIndices", "{'a':1}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = text_of(PROFILE("'%s':%s,'timeUnixNano':3"), cases[i][0], cases[i][1]);
        pl_document document = expect_damage(text, PL_DAMAGE_JSON_VALUE, cases[i][1], NULL);
        assert_string_equal(rewrite(&document), quoted(PROFILE("'timeUnixNano':'3'")));
    }
    expect_damage(
        PROFILE("'attributeIndices':[1,2147483648]"), PL_DAMAGE_JSON_VALUE, "214",
        "an element of 'attributeIndices' must be a signed 32-bit integer, but is 2147483648");
    expect_damage(VALUE("'doubleValue':1e309"), PL_DAMAGE_JSON_VALUE, "1e309", NULL);
}

TEST(a_faulty_row_keeps_its_place_in_a_table)
{
    pl_document document = expect_damage(DICTIONARY("'stringTable':['',null,'b']"),
                                         PL_DAMAGE_JSON_VALUE, "null", NULL);
    assert_string_equal(rewrite(&document), quoted(DICTIONARY("'stringTable':['','','b']")));
    document = expect_damage(DICTIONARY("'stackTable':[[1],{}]"), PL_DAMAGE_JSON_VALUE, "[1", NULL);
    assert_string_equal(rewrite(&document), quoted(DICTIONARY("'stackTable':[{},{}]")));
    assert_true(document.damaged_tables & PL_TABLE_BIT(PL_STACKS));
}

static void check_double(dice *d)
{
    uint64_t bits = roll(d);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (!isfinite(value))
        return;
    pl_buffer text = {.arena = &arena};
    pl_json_append_double(&text, value);
    double again;
    assert_true(pl_json_read_double(pl_buffer_bytes(&text), &again));
    assert_memory_equal(&again, &value, sizeof value);
}

TEST(doubles_come_back_the_same)
{
    static const char *const kept[] = {
        "0.1",   "-0",         "1e+300",     "0.30000000000000004", "1.7976931348623157e+308",
        "'NaN'", "'Infinity'", "'-Infinity'"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        expect_kept(text_of(VALUE("'doubleValue':%s"), kept[i]));
    expect_read_as(VALUE("'doubleValue':'2.50'"), VALUE("'doubleValue':2.5"));

    /* Halfway between two doubles, but for its last digit. */
    expect_read_as(text_of(VALUE("'doubleValue':9007199254740993.%0900d"), 0),
                   VALUE("'doubleValue':9007199254740992"));
    expect_read_as(text_of(VALUE("'doubleValue':9007199254740993.%0900d"), 1),
                   VALUE("'doubleValue':9007199254740994"));
    for_each_seed(2000, check_double);
}

TEST(doubles_ignore_the_locale)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    pl_document document = read_text(VALUE("'doubleValue':1.25"));
    const char *text = rewrite(&document);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(text, quoted(VALUE("'doubleValue':1.25")));
}

TEST(ids_are_hex_or_base64)
{
    expect_read_as(LINK("'spanId':'00FFaa0102030405'"), LINK("'spanId':'00ffaa0102030405'"));
    expect_kept(LINK("'traceId':'abcd'"));
    expect_read_as(PROFILE("'profileId':'AAECAwQFBgcICQoLDA0ODw=='"),
                   PROFILE("'profileId':'000102030405060708090a0b0c0d0e0f'"));

    static const char *const cases[][2] = {
        {"'+/8AAAAAAAE='", "fbff000000000001"},
        {"'-_8AAAAAAAE'", "fbff000000000001"},
        {"'AAAAAAAAAAE'", "0000000000000001"},
        {"'AAAAAAAAAAAAAAAAAAAAAA'", "00000000000000000000000000000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pl_document document = expect_damage(
            text_of(LINK("'spanId':%s"), cases[i][0]), PL_DAMAGE_JSON_SPELLING, cases[i][0],
            text_of("'spanId' is %s, in base64; OTLP/JSON has hex", cases[i][0]));
        assert_string_equal(rewrite(&document),
                            quoted(text_of(LINK("'spanId':'%s'"), cases[i][1])));
    }
}

TEST(base64_of_every_length_comes_back)
{
    static const char *const encoded[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
                                          "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t size = 0; size < COUNT_OF(encoded); size++) {
        pl_str plain = pl_str_head(pl_str_of("foobar"), size);
        pl_buffer out = {.arena = &arena};
        pl_append_base64(&out, plain);
        assert_string_equal(pl_buffer_text(&out), encoded[size]);
        out.size = 0;
        assert_true(pl_decode_base64(&out, pl_str_of(encoded[size])));
        assert_true(pl_str_equal(pl_buffer_bytes(&out), plain));
    }
}

TEST(other_spellings_are_understood_and_noted)
{
    pl_document document = expect_damage(
        PROFILE("'duration_nano':1,'sample':[]"), PL_DAMAGE_JSON_SPELLING, "'duration",
        "the key 'duration_nano' is in snake_case; OTLP/JSON has 'durationNano'");
    assert_string_equal(rewrite(&document), quoted(PROFILE("'durationNano':'1'")));
    document = expect_damage(
        PROFILE("'periodType':{'aggregationTemporality':'AGGREGATION_TEMPORALITY_CUMULATIVE'}"),
        PL_DAMAGE_JSON_SPELLING, "'AGG", NULL);
    assert_string_equal(rewrite(&document),
                        quoted(PROFILE("'periodType':{'aggregationTemporality':2}")));
}

TEST(strings_keep_what_is_not_utf8_for_a_rule_to_find)
{
    static const char *const cases[][2] = {
        {"\\/\\b\\u0000\\u00e9\\u20AC", "/\\b\\u0000\xc3\xa9\xe2\x82\xac"},
        {"\\ud83d\\ude00", "\xf0\x9f\x98\x80"},
        {"\\ud800x", "\xed\xa0\x80x"},
        {"\\ud800\\u0078", "\xed\xa0\x80x"},
        {"\\ud800\\\\u", "\xed\xa0\x80\\\\u"},
        {"\xff\xc3", "\xff\xc3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_read_as(text_of(DICTIONARY("'stringTable':['%s']"), cases[i][0]),
                       text_of(DICTIONARY("'stringTable':['%s']"), cases[i][1]));
}

TEST(the_keys_choose_the_layout)
{
    static const char *const cases[][2] = {
        {"1.3", PROFILE("'profileId':'','profile':{'mapping':[{'buildIdKind':1}]}")},
        {"1.4", PROFILE("'stringTable':[],'attributes':[]")},
        {"1.5", PROFILE("'sampleType':[],'stringTable':[]")},
        {"1.6", "{'resourceProfiles':[],'stringTable':[]}"},
        {"1.7", PROFILE("'sampleType':[{}]")},
        {"1.7", DICTIONARY("'attributeTable':[{'key':'k'}]")},
        {"1.8", PROFILE("'sampleType':{},'sample':[]")},
        {"1.8", DICTIONARY("'locationTable':[{'line':[]}]")},
        {"1.10", PROFILE("'samples':[],'sample':null")},
        {"1.10", "{}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pl_document document = read_text(cases[i][1]);
        assert_int_equal(damage_count(&document), 0);
        assert_string_equal(document.layout->name, cases[i][0]);
    }
    pl_document document =
        expect_damage(PROFILE("'sampleType':[1],'samples':[]"), PL_DAMAGE_JSON_VALUE, "[1", NULL);
    assert_string_equal(document.layout->name, "1.10");
}

TEST(keys_of_two_layouts_fit_none)
{
    expect_damage(PROFILE("'samples':[],'sample':[{}]"), PL_DAMAGE_NO_LAYOUT, "'sample'",
                  "the key 'sample' is of layout 1.8, but the key 'samples' is not");
    expect_damage(PROFILE("'samples':[{'value':[1]}]"), PL_DAMAGE_NO_LAYOUT, "'value'",
                  "the key 'value' is of layout 1.7, but the key 'samples' is not");

    const pl_layout *forced = &pl_otlp_layouts[PL_OTLP_1_9];
    pl_document document = read_bytes(bytes_of(quoted(VALUE("'stringValueStrindex':1"))), forced);
    assert_ptr_equal(document.layout, forced);
    assert_string_equal(document.damage[PL_DAMAGE_NO_LAYOUT].description,
                        quoted("the key 'stringValueStrindex' is of layout 1.10, not of 1.9"));
}

TEST(unknown_members_are_carried)
{
    expect_read_as("{'x' :\n[ 1, {'resourceProfiles': 'a b'} ],'resourceProfiles':[{'y':null}]}",
                   "{'resourceProfiles':[{'y':null}],'x':[1,{'resourceProfiles':'a b'}]}");
    expect_kept(VALUE("'intValue':'1','\\u0079':2"));
}

TEST(a_member_field_that_is_no_unknown_member_is_left_out)
{
    static const char *const members[] = {"'a':", "'a':1}", "'a':1},{'b':2", "'dictionary':{}",
                                          "",     "\xff"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        pl_buffer payload = {.arena = &arena};
        pl_put_bytes(&payload, PL_JSON_MEMBER_FIELD, pl_str_of(quoted(members[i])));
        pl_put_bytes(&payload, 30, pl_str_of("unknown"));
        pl_put_bytes(&payload, PL_JSON_MEMBER_FIELD, pl_str_of("\"z\":0"));
        assert_string_equal(
            write_payload(pl_buffer_bytes(&payload), &pl_otlp_layouts[PL_OTLP_NEWEST], one_line),
            "{\"z\":0}");
    }
}

TEST(opaque_fields_may_come_in_any_order_and_again)
{
    const pl_layout *layout = &pl_otlp_layouts[PL_OTLP_NEWEST];
    bytes oneof = LITERAL("\x12\x0b\x32\x09\x12\x07\x18\x01\x0a\x01s\x18\x02");
    assert_string_equal(write_payload(str_of(oneof), layout, one_line),
                        quoted(VALUE("'intValue':'2'")));
    bytes pair = LITERAL("\x12\x16\x32\x14\x12\x12\x32\x10\x0a\x0e\x12\x02\x10\x01\x0a\x01x\x12\x00"
                         "\x0a\x01y\x18\x05");
    assert_string_equal(
        write_payload(str_of(pair), layout, one_line),
        quoted(VALUE(
            "'kvlistValue':{'values':[{'key':'y','value':{'boolValue':true},'keyStrindex':5}]}")));
}

TEST(a_syntax_error_has_a_line_and_a_column)
{
    static const char *const cases[][3] = {
        {"{\r\n'\xc3\xa9':1 2}", "2", "line 2, column 7: expected ',' or '}', found `2}`"},
        {"{'a':[1,]}", "]", "line 1, column 9: expected a value, found `]}`"},
        {"{'a':1,}", "}", "line 1, column 8: expected a key in double quotes, found `}`"},
        {"{'a' 1}", "1", "line 1, column 6: expected ':', found `1}`"},
        {"{'a':NaN}", "N", "line 1, column 6: expected a value, found `NaN}`"},
        {"{} 'a", "'", "line 1, column 4: expected nothing after the object, found `\"a`"},
        {"[]", "[", "line 1, column 1: expected an object, found `[]`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pl_document document = expect_damage(cases[i][0], PL_DAMAGE_JSON_SYNTAX, cases[i][1], NULL);
        assert_string_equal(document.damage[PL_DAMAGE_JSON_SYNTAX].description, cases[i][2]);
        assert_null(document.payload.data);
    }
    expect_damage("{'a':'\x1b'}", PL_DAMAGE_JSON_SYNTAX, "'\x1b",
                  "line 1, column 6: expected a string with no raw control character or unknown "
                  "escape, found `'\\x1b'}`");
}

TEST(every_start_of_a_text_is_cut)
{
    bytes text = bytes_of(quoted(sample));
    for (size_t size = 0; size < text.size; size++) {
        pl_document document = read_bytes(slice(text, 0, size), NULL);
        assert_int_equal(damage_count(&document), 1);
        assert_int_equal(document.damage[PL_DAMAGE_JSON_CUT].offset, size);
        assert_null(document.payload.data);
        assert_int_equal(pl_is_otlp_json(document.text), size >= strlen("{'resourceProfiles"));
    }
}

/* The end of a text is read apart from the rest, so each token is made to straddle the two. */
TEST(a_token_may_lie_anywhere_near_the_end)
{
    for (int spaces = 0; spaces < 20; spaces++)
        expect_read_as(text_of("{'a':[false,-1.5e3,'\\n','ab']}%*s", spaces, ""),
                       "{'a':[false,-1.5e3,'\\n','ab']}");
}

static const char *nested(size_t depth)
{
    const char *value = "{'kvlistValue':{'values':[{'key':'k'}]}}";
    while (--depth > 0)
        value = text_of("{'kvlistValue':{'values':[{'value':%s}]}}", value);
    return text_of(PROFILE("'profile':{'attributeTable':[{'value':%s}]}"), value);
}

TEST(nesting_is_limited_past_the_deepest_value)
{
    expect_kept(nested(PL_DEEPEST_VALUE));
    pl_document document = read_text(nested(PL_DEEPEST_VALUE + 1));
    assert_int_equal(document.damage[PL_DAMAGE_OVER_LIMIT].count, 1);
    assert_null(document.payload.data);
}

static size_t text_offset(const pl_document *document, size_t offset)
{
    pl_json_offsets(document, &(size_t *){&offset}, 1, &arena);
    return offset;
}

TEST(a_byte_of_the_payload_leads_to_its_key_or_element)
{
    /* Long enough for lengths of two bytes, which move what follows them. */
    const char *text = text_of("{'dictionary':{'stringTable':['%0200d','b'],'stackTable':[{'"
                               "locationIndices':[7,300]}]},'x':1}",
                               0);
    static const struct {
        size_t size;
        const char *source;
    } parts[] = {{3, "'dictionary"}, {203, "'000"}, {3, "'b'"}, {2, "{'loc"},
                 {2, "'loc"},        {1, "7"},      {2, "300"}, {11, "'x'"}};

    pl_document document = read_text(text);
    size_t offset = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (size_t end = offset + parts[i].size; offset < end; offset++)
            assert_int_equal(text_offset(&document, offset), strstr(text, parts[i].source) - text);
    assert_int_equal(offset, document.payload.size);
    assert_int_equal(text_offset(&document, offset), document.text.size);
}

TEST(a_text_is_written_in_its_own_style)
{
    static const char *const texts[] = {
        "{\r\n\t'dictionary': {\r\n\t\t'stackTable': [\r\n\t\t\t{}\r\n\t\t]\r\n\t}\r\n}",
        "{\n  'x': [\n    1\n  ]\n}",
        "{\n'x': {}\n}",
        "{'x':1}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        pl_document document = read_text(text_of("%s\n", texts[i]));
        pl_json_style style = pl_json_style_of(document.text, &arena);
        assert_string_equal(write_payload(document.payload, document.layout, style),
                            quoted(texts[i]));
    }
}

TEST(other_json_is_not_taken_for_otlp)
{
    static const char *const ours[] = {
        "\xef\xbb\xbf {'resource_profiles':[",
        "{'x':{'y':'}\\''},'resourceProfiles':7}",
        "{'dictionary':{'x':1,'stringTable':[",
        "{'stringTable':[''],'mappingTable':[",
    };
    static const char *const others[] = {
        "{}",
        "{'total':'1','stringTable':[''],'mapping':[]}",
        "{'nodes':[],'samples':[]}",
        "{'resourceSpans':[]}",
        "{'dictionary':{'word':'stringTable'}}",
        "{'x':{'resourceProfiles':[]}}",
        "{'x':'resourceProfiles'}",
    };
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        pl_str text = pl_str_of(quoted(ours[i]));
        EXPECT(pl_starts_like_json(text) && pl_is_otlp_json(text), "%s is OTLP", ours[i]);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        EXPECT(!pl_is_otlp_json(pl_str_of(quoted(others[i]))), "%s is not OTLP", others[i]);
    assert_false(pl_starts_like_json(pl_str_of(" [{}]")));
}

/* Whatever is read of a damaged text is written as a sound one, which is then stable. */
static void check_mutant(dice *d)
{
    static const char replacements[] = "{}[]\",:\\0-9eu_ \n\xff";
    bytes text = bytes_of(quoted(sample));
    for (uint64_t count = roll_between(d, 1, 3); count > 0; count--)
        text = with_byte(text, roll_below(d, text.size),
                         (uint8_t)replacements[roll_below(d, sizeof replacements)]);

    pl_document document = read_bytes(text, NULL);
    if (document.payload.data) {
        assert_in_range(text_offset(&document, roll_below(d, document.payload.size)), 1,
                        text.size - 1);
        const char *written = rewrite(&document);
        pl_document again = read_bytes(bytes_of(written), document.layout);
        assert_int_equal(damage_count(&again), 0);
        assert_string_equal(rewrite(&again), written);
    } else {
        assert_int_equal(document.damage[PL_DAMAGE_JSON_CUT].count +
                             document.damage[PL_DAMAGE_JSON_SYNTAX].count,
                         1);
    }
    pl_arena_clear(&arena);
}

TEST(mutated_texts_are_read_or_refused)
{
    for_each_seed(5000, check_mutant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(fields_get_their_numbers_and_wire_types),
        CASE(order_space_null_and_a_bom_make_no_difference),
        CASE(zeros_are_kept_where_they_differ_from_nothing),
        CASE(integers_are_exact),
        CASE(a_value_that_does_not_fit_is_skipped),
        CASE(a_faulty_row_keeps_its_place_in_a_table),
        CASE(doubles_come_back_the_same),
        CASE(doubles_ignore_the_locale),
        CASE(ids_are_hex_or_base64),
        CASE(base64_of_every_length_comes_back),
        CASE(other_spellings_are_understood_and_noted),
        CASE(strings_keep_what_is_not_utf8_for_a_rule_to_find),
        CASE(the_keys_choose_the_layout),
        CASE(keys_of_two_layouts_fit_none),
        CASE(unknown_members_are_carried),
        CASE(a_member_field_that_is_no_unknown_member_is_left_out),
        CASE(opaque_fields_may_come_in_any_order_and_again),
        CASE(a_syntax_error_has_a_line_and_a_column),
        CASE(every_start_of_a_text_is_cut),
        CASE(a_token_may_lie_anywhere_near_the_end),
        CASE(nesting_is_limited_past_the_deepest_value),
        CASE(a_byte_of_the_payload_leads_to_its_key_or_element),
        CASE(a_text_is_written_in_its_own_style),
        CASE(other_json_is_not_taken_for_otlp),
        CASE(mutated_texts_are_read_or_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pl_arena_clear(&arena);
    pl_pool_release(&pool);
    return failures;
}
