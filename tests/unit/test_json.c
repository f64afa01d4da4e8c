#include "check.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"

static void syntax_errors_give_place_and_cause(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {"{\"a\": 1,}", "line 1, column 9", "trailing comma"},
        {"{\"a\": 1,\r\n}", "line 2, column 1", "trailing comma"},
        {"{\"a\": [1, 2,]}", "line 1, column 13", "trailing comma"},
        {"{\n  // note\n  \"a\": 1}", "line 2, column 3", "comment"},
        {"{\"a\": 1 # note\n}", "line 1, column 9", "comment"},
        {"{'a': 1}", "line 1, column 2", "single quotes"},
        {"{\"a\": 'b'}", "line 1, column 7", "single quotes"},
        {"{\"a\": 0,2}", "line 1, column 9", "decimal comma"},
        {"{\"a\": 0,25, \"b\": 1}", "line 1, column 9", "decimal comma"},
        {"{\"a\": .5}", "line 1, column 7", "start with a digit"},
        {"{\"a\": True}", "line 1, column 7", "lower case"},
        {"{a: 1}", "line 1, column 2", "without double quotes"},
        {"{\"é\": 1 \"b\": 2}", "line 1, column 9", "is missing"},
        {"{\"a\": [1, 2 3]}", "line 1, column 13", "is missing"},
        {"{“a”: 1}", "line 1, column 2", "typographic"},
        {"{\"a\": \"C:\\data\"}", "line 1, column 10", "backslash"},
        {"{\"a\": \"b}", "line 1", "never closed"},
        {"{\"a\": [1, 2", "line 1, column 12", "ends early"},
        {"{}\n}", "line 2, column 1", "after the end"},
        {"data_x", "line 1, column 1", "not JSON"},
    };
    for (size_t n = 0; n < GG_COUNT(cases); n++) {
        gg_error err;
        cJSON *document;
        assert_int_equal(gg_json_parse(cases[n][0], &document, &err), GG_BAD_INPUT);
        assert_contains(err.message, cases[n][2]);
        assert_contains(err.message, cases[n][1]);
    }
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax_errors_give_place_and_cause),
        cmocka_unit_test(exact_numbers_lose_no_bit),
        cmocka_unit_test(only_finite_decimals_are_numbers),
        cmocka_unit_test(bytes_that_are_not_utf8_are_dropped),
        cmocka_unit_test(characters_past_unicode_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
