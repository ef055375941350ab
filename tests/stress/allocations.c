/* Allocations fail in turn. The call then says so or does without, nothing leaks, the input stays
 * as it was, and the same objects go on to give the result of an undisturbed run.
 *
 * PROFLINT_TEST_EXHAUSTIVE=1 fails every allocation of every errand, which takes many minutes. */
#include <stdlib.h>

#include "base/arena.h"
#include "stress/support/examples.h"
#include "stress/support/scarcity.h"
#include "support/random.h"

enum {
    SITE_SLOTS = 1 << 20,
    FIRST_FEW = 10,
#if defined(__SANITIZE_ADDRESS__)
    STRIDE = 16, /* a run takes far longer, so it is a sample */
#else
    STRIDE = 1,
#endif
};

/* ---- Failing in arenas, which the linker's --wrap leads here ---- */

static shortage *in_arenas;

/* If set, a request counts only if none has failed at its site. */
static bool *failed_sites;

/* A site is a caller at one depth of the stack, which tells most chains of calls apart. */
#define SITE()                                        \
    scramble((uintptr_t)__builtin_return_address(0) ^ \
             scramble((uintptr_t)__builtin_frame_address(0)))

static void request_from(pl_arena *arena, uint64_t site)
{
    if (!in_arenas || in_arenas->has_struck)
        return;
    bool *has_failed = failed_sites ? &failed_sites[site % SITE_SLOTS] : &in_arenas->has_struck;
    if (failed_sites ? *has_failed || site % STRIDE > 0 : in_arenas->granted-- > 0)
        return;
    *has_failed = in_arenas->has_struck = true;
    pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
}

typedef void *allocator(pl_arena *arena, size_t count, size_t size);
typedef void *copier(pl_arena *arena, const void *items, size_t count, size_t room, size_t size);
allocator __real_pl_alloc, __wrap_pl_alloc, __real_pl_alloc_zeroed, __wrap_pl_alloc_zeroed;
copier __real_pl_alloc_copy, __wrap_pl_alloc_copy;

void *__wrap_pl_alloc(pl_arena *arena, size_t count, size_t size)
{
    request_from(arena, SITE());
    return __real_pl_alloc(arena, count, size);
}

void *__wrap_pl_alloc_zeroed(pl_arena *arena, size_t count, size_t size)
{
    request_from(arena, SITE());
    return __real_pl_alloc_zeroed(arena, count, size);
}

void *__wrap_pl_alloc_copy(pl_arena *arena, const void *items, size_t count, size_t room,
                           size_t size)
{
    request_from(arena, SITE());
    return __real_pl_alloc_copy(arena, items, count, room, size);
}

/* ---- Sweeps ---- */

typedef enum kind {
    SYSTEM_ONCE,
    SYSTEM_LASTING,
    ARENAS,
} kind;

static bool is_exhaustive(void)
{
    return getenv("PROFLINT_TEST_EXHAUSTIVE") != NULL;
}

static void relieve(void)
{
    end_shortage();
    in_arenas = NULL;
}

/* Returns what went wrong, or NULL. */
static const char *try_errand(const errand *task, kind where, shortage *plan, uint64_t digest)
{
    size_t held = memory_held();
    account told = {.relieve = relieve};
    if (where == ARENAS)
        in_arenas = plan;
    else
        begin_shortage(plan);
    task->run(task, &told);
    relieve();
    return told.offence            ? told.offence
           : memory_held() != held ? "memory leaks"
           : told.digest == digest ? NULL
           : told.refusals > 0     ? "the results differ after the call is repeated"
                                   : "the results differ, and no call says that memory ran out";
}

/* Returns how many allocations it failed: each in turn, or past the first few every `step`th.
 */
static size_t sweep_errand(const errand *task, const char *name, kind where, size_t step)
{
    bytes input = exact_copy(task->input);
    account undisturbed = {0};
    task->run(task, &undisturbed);
    EXPECT(!undisturbed.offence, "%s: %s", name, undisturbed.offence);

    size_t failed = 0;
    for (size_t granted = 0;; granted += granted < FIRST_FEW ? 1 : step, failed++) {
        shortage plan = {granted, .is_lasting = where == SYSTEM_LASTING};
        const char *offence = try_errand(task, where, &plan, undisturbed.digest);
        EXPECT(!offence, "%s, at failure %zu: %s", name, granted, offence);
        if (!plan.has_struck)
            break;
    }
    EXPECT(same_bytes(input, task->input), "%s changes its input", name);
    return failed;
}

static void sweep(const errand_list *list, kind where, size_t step)
{
    size_t failed = 0;
    for (size_t i = 0; i < list->count; i++)
        failed += sweep_errand(&list->items[i], list->names[i], where, is_exhaustive() ? 1 : step);
    print_message("%zu allocations failed in %zu errands\n", failed, list->count);
    assert_true(failed > 0);
}

TEST(one_request_to_the_system_fails)
{
    sweep(basic_errands(), SYSTEM_ONCE, STRIDE);
}

TEST(the_system_refuses_from_one_request_on)
{
    sweep(basic_errands(), SYSTEM_LASTING, STRIDE);
}

TEST(the_system_refuses_the_other_jobs)
{
    sweep(varied_errands(), SYSTEM_ONCE, 97);
    if (is_exhaustive())
        sweep(corpus_errands(1), SYSTEM_ONCE, 1);
}

TEST(one_allocation_in_an_arena_fails)
{
    sweep(basic_errands(), ARENAS, STRIDE);
}

TEST(arenas_fail_at_each_site)
{
    failed_sites = is_exhaustive() ? NULL : NEW(bool, SITE_SLOTS);
    sweep(varied_errands(), ARENAS, 1);
    sweep(corpus_errands(STRIDE), ARENAS, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(one_request_to_the_system_fails),   CASE(the_system_refuses_from_one_request_on),
        CASE(the_system_refuses_the_other_jobs), CASE(one_allocation_in_an_arena_fails),
        CASE(arenas_fail_at_each_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
