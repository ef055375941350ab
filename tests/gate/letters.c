/* What the gate makes of a worker's answers, sound or corrupt. */
#include "gate/check/inbox.h"

#include <stdlib.h>

#include "support/random.h"

static const remark remarks[] = {
    {"shop", "index/zero-id", PROFLINT_ERROR, true, 3, "a function has id 0"},
    {"caf\xc3\xa9", "time/unset", PROFLINT_WARNING, false, UINT64_MAX, ""},
};

static decision partial_decision(bytes body)
{
    return (decision){
        .outcome = OUTCOME_PARTIAL,
        .rewritten = {"/ingest?name=shop", "application/proto", "gzip", {body.data, body.size}},
        .refused_count = 2,
        .reason = "index/zero-id",
        .service = "shop",
        .is_quarantined = true,
        .remarks = remarks,
        .remark_count = COUNT_OF(remarks),
        .nanoseconds = 12345,
    };
}

static bytes letter_of(const decision *made)
{
    parcel out = {0};
    letter sent = write_decision(&out, made);
    bytes whole =
        join((bytes){sent.start.data, sent.start.size}, (bytes){sent.body.data, sent.body.size});
    free(out.data);
    return whole;
}

static inbox_state deliver(inbox *mail, bytes whole, size_t piece_size, budget *buffered)
{
    inbox_state state = INBOX_PARTIAL;
    for (size_t at = 0; at < whole.size && state == INBOX_PARTIAL; at += piece_size) {
        pl_str piece = {whole.data + at, PL_MIN(piece_size, whole.size - at)};
        state = fill_inbox(mail, &piece, buffered);
    }
    return state;
}

TEST(a_decision_arrives_whole_in_pieces_of_any_size)
{
    decision sent = partial_decision(LITERAL("a\0body"));
    bytes whole = letter_of(&sent);
    budget buffered = {.limit = 1 << 20};
    for (size_t piece_size = 1; piece_size <= whole.size; piece_size++) {
        inbox mail = {0};
        assert_int_equal(deliver(&mail, whole, piece_size, &buffered), INBOX_WHOLE);
        assert_true(same_bytes(letter_of(mail.made), whole));
        assert_string_equal(mail.made->remarks[1].service, remarks[1].service);
        assert_true(pl_str_equal(mail.made->rewritten.body, sent.rewritten.body));
        empty_inbox(&mail);
    }
    assert_int_equal(buffered.used, 0);
}

TEST(a_spent_budget_loses_only_a_large_decision)
{
    budget spent = {.limit = 10, .used = 10};
    static const size_t sizes[] = {30000, 300000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        decision sent = partial_decision((bytes){NEW(uint8_t, sizes[i]), sizes[i]});
        inbox mail = {0};
        assert_int_equal(deliver(&mail, letter_of(&sent), 4096, &spent), INBOX_WHOLE);
        assert_int_equal(mail.made != NULL, i == 0);
        empty_inbox(&mail);
        assert_int_equal(spent.used, 10);
    }
}

TEST(a_decision_cannot_add_to_a_head_or_a_log)
{
    decision sent[6];
    for (size_t i = 0; i < COUNT_OF(sent); i++)
        sent[i] = partial_decision(LITERAL("body"));
    sent[0].rewritten.target = "http://elsewhere/";
    sent[1].rewritten.target = "/ingest HTTP/1.0";
    sent[2].rewritten.content_type = "text/plain\r\nx-scope-orgid: other";
    sent[3].reason = "two\nlines";
    sent[4].service = "\xff";
    sent[5].outcome = OUTCOME_UNCHECKED;
    budget buffered = {.limit = 1 << 20};
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        inbox mail = {0};
        EXPECT(deliver(&mail, letter_of(&sent[i]), 64, &buffered) == INBOX_CORRUPT, "case %zu", i);
        empty_inbox(&mail);
    }
}

static void expect_within(const blob *storage, const void *data, size_t size)
{
    size_t offset = (uintptr_t)data - (uintptr_t)storage->data;
    assert_true(offset <= storage->size && size <= storage->size - offset);
}

static void deliver_damaged(dice *d)
{
    decision sent = partial_decision(LITERAL("some body that is long enough to be mutated"));
    bytes damaged = mutate(d, mutate(d, letter_of(&sent)));
    budget buffered = {.limit = 1 << 20};
    inbox mail = {0};
    if (deliver(&mail, damaged, 1 + roll_below(d, 100), &buffered) == INBOX_WHOLE && mail.made) {
        const decision *made = mail.made;
        assert_true(made->outcome < OUTCOME_UNCHECKED);
        expect_within(mail.storage, made->reason, strlen(made->reason) + 1);
        expect_within(mail.storage, made->rewritten.body.data, made->rewritten.body.size);
        for (const remark *each = made->remarks; each < made->remarks + made->remark_count;
             each++) {
            assert_true(each->severity <= PROFLINT_ERROR);
            expect_within(mail.storage, each->message, strlen(each->message) + 1);
        }
    }
    assert_true(buffered.used <= buffered.limit);
    empty_inbox(&mail);
    assert_int_equal(buffered.used, 0);
}

TEST(a_damaged_decision_is_refused_or_stays_within_its_storage)
{
    for_each_seed(3000, deliver_damaged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_decision_arrives_whole_in_pieces_of_any_size),
        CASE(a_spent_budget_loses_only_a_large_decision),
        CASE(a_decision_cannot_add_to_a_head_or_a_log),
        CASE(a_damaged_decision_is_refused_or_stays_within_its_storage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
