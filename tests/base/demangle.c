#include "base/demangle.h"

#include "base/fixture.h"
#include "support/random.h"

static const char *demangled(const char *name, pl_demangling style)
{
    pl_str text = pl_demangle(pl_str_of(name), style, new_arena());
    return text_of("%.*s", (int)text.size, (const char *)text.data);
}

TEST(names_become_readable)
{
    static const char *const names[][3] = {
        {"_ZN2ns5parseEPKc", "ns::parse(char const*)", "ns::parse"},
        {"__ZN2ns5parseEPKc", "ns::parse(char const*)", "ns::parse"},
        {"_Znwm", "operator new(unsigned long)", "operator new"},
        {"_Z3maxIiET_S0_S0_", "int max<int>(int, int)", "max<int>"},
        {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f()", "(anonymous namespace)::f"},
        {"_Z1fi@plt", "f(int)@plt", "f@plt"},
        {"_Znwm@@GLIBCXX_3.4", "operator new(unsigned long)@@GLIBCXX_3.4",
         "operator new@@GLIBCXX_3.4"},
        {"_Z1fv.cold", "f() [clone .cold]", "f"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write", "core::fmt::write"},
        {"_ZN3app13Vec$LT$u8$GT$4push17h0123456789abcdefE", "app::Vec<u8>::push",
         "app::Vec<u8>::push"},
        {"_RNvNtCs1234_3app4util5parse", "app::util::parse", "app::util::parse"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(demangled(names[i][0], PL_WITH_PARAMETERS), names[i][1]);
        assert_string_equal(demangled(names[i][0], PL_WITHOUT_PARAMETERS), names[i][2]);
    }
}

TEST(other_names_stay)
{
    static const char *const names[] = {"",    "i",         "main.(*T).f", "_start",      "_Z",
                                        "_R",  "__Z",       "_Z99f",       "_Run_thread", "_ZN2ns",
                                        "f()", "_Z\xff\xfe"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(demangled(names[i], PL_WITH_PARAMETERS), names[i]);

    pl_str with_nul = {(const uint8_t *)"_Z1fv\0x", 7};
    assert_true(pl_str_equal(pl_demangle(with_nul, PL_WITH_PARAMETERS, new_arena()), with_nul));
}

TEST(names_that_are_or_become_huge_stay)
{
    const char *long_name = text_of("_Z2000%02000dv", 0);
    assert_string_equal(demangled(long_name, PL_WITH_PARAMETERS), long_name);

    /* Each parameter is a template of the one before it, twice. */
    builder doubling = {0};
    put_text(&doubling, "_Z1f1AIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++) {
        put_text(&doubling, text_of("S_IS%c_S%c_E", *digit, *digit));
        if (*digit == '0')
            assert_string_equal(demangled(built_text(&doubling), PL_WITH_PARAMETERS),
                                "f(A<int, int>, A<A<int, int>, A<int, int> >)");
    }
    assert_string_equal(demangled(built_text(&doubling), PL_WITH_PARAMETERS),
                        built_text(&doubling));
}

static void demangle_mutant(dice *d)
{
    static const char *const seeds[] = {"_ZNSt6vectorIiSaIiEE9push_backERKi",
                                        "_ZN3app13Vec$LT$u8$GT$4push17h0123456789abcdefE",
                                        "_RINvNtCs1234_3app4util5parseRShB2_E"};
    bytes name = bytes_of(PICK(d, seeds));
    for (size_t changes = roll_between(d, 1, 3); changes > 0 && name.size > 0; changes--)
        name = mutate(d, name);
    name = exact_copy(name);
    pl_str text = pl_demangle((pl_str){name.data, name.size}, PL_WITH_PARAMETERS, new_arena());
    assert_in_range(text.size, name.size > 0, 16 << 10);
}

TEST(damaged_names_give_some_name)
{
    for_each_seed(2000, demangle_mutant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(names_become_readable),
        CASE(other_names_stay),
        CASE(names_that_are_or_become_huge_stay),
        CASE(damaged_names_give_some_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
