/* Numbers to and from text, lists of words, the UTF-8 filter, and printing into memory. */
#include "check.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "base/machine.h"
#include "base/text.h"

static void exact_numbers_lose_no_bit(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int n = 0; n < 2000; n++) {
        double value = random_between(&seed, -1, 1) * exp(random_between(&seed, -30, 30));
        char text[GG_NUMBER_TEXT_SIZE];
        assert_true(strtod(gg_text_from_number(value, text), NULL) == value);
    }
}

static void only_finite_decimals_are_numbers(void **state)
{
    (void)state;
    double value;
    assert_true(gg_text_to_number(" -1.5e2 ", &value) && value == -150);
    const char *others[] = {"", " ", "nan", "inf", "1e999", "0x10", "1,5", "1 2", "2Å"};
    for (size_t n = 0; n < GG_COUNT(others); n++)
        assert_false(gg_text_to_number(others[n], &value));
}

static void lists_hold_whole_words(void **state)
{
    (void)state;
    const char *const list = "bond,angle,an";
    assert_true(gg_text_lists(list, "bond") && gg_text_lists(list, "angle") &&
                gg_text_lists(list, "an"));
    assert_false(gg_text_lists(list, "on") || gg_text_lists(list, "gle"));
    assert_false(gg_text_lists(list, "") || gg_text_lists("", ""));
}

static void bytes_that_are_not_utf8_are_dropped(void **state)
{
    (void)state;
    char text[] = "caf\xE9 \xC3\xA9t\xC3";
    gg_text_keep_utf8(text);
    assert_string_equal(text, "caf \xC3\xA9t");

    /* Too long a form, a surrogate, and a stray tail. */
    char forbidden[] = "\xC0\xAF\xE0\x9F\xBF\xED\xA0\x80\x80\xFF";
    gg_text_keep_utf8(forbidden);
    assert_string_equal(forbidden, "");
    char longest[] = "\xE0\xA0\x80\xEF\xBF\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
    gg_text_keep_utf8(longest);
    assert_int_equal(strlen(longest), sizeof longest - 1);
}

static void characters_past_unicode_are_dropped(void **state)
{
    (void)state;
    char text[] = "g\xF4\x90\x80\x80h\xF5\x80\x80\x80i\xF8\x88\x80\x80\x80j\xF4\x8F\xBF\xBF";
    gg_text_keep_utf8(text);
    assert_string_equal(text, "ghij\xF4\x8F\xBF\xBF");
}

/* Prints so many lines of 1 KiB. */
static char *print_lines(int count)
{
    gg_text_stream stream;
    if (gg_text_stream_open(&stream))
        for (int n = 0; n < count; n++)
            fprintf(stream.out, "%1023d\n", n);
    return gg_text_stream_close(&stream);
}

static void a_stream_gives_all_that_was_printed(void **state)
{
    (void)state;
    char *none = print_lines(0), *many = print_lines(100);
    assert_string_equal(none, "");
    assert_int_equal(strlen(many), 100 << 10);
    assert_string_equal(many + (100 << 10) - 4, " 99\n");
    free(none);
    free(many);
}

static void a_stream_that_runs_out_of_memory_gives_no_text(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its allocator ends the process instead of failing */
#endif
    struct rlimit earlier, limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &earlier), 0);
    limit = (struct rlimit){earlier.rlim_max == RLIM_INFINITY ? (rlim_t)1 << 40 : earlier.rlim_max,
                            earlier.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur -= (rlim_t)gg_machine_address_space() - (4 << 20); /* leaves 4 MiB */
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    char *text = print_lines(8 << 10);
    assert_int_equal(setrlimit(RLIMIT_AS, &earlier), 0);
    assert_null(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_numbers_lose_no_bit),
        cmocka_unit_test(only_finite_decimals_are_numbers),
        cmocka_unit_test(lists_hold_whole_words),
        cmocka_unit_test(bytes_that_are_not_utf8_are_dropped),
        cmocka_unit_test(characters_past_unicode_are_dropped),
        cmocka_unit_test(a_stream_gives_all_that_was_printed),
        cmocka_unit_test(a_stream_that_runs_out_of_memory_gives_no_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
