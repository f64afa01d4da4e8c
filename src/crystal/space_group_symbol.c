#include "crystal/space_group_symbol.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/text.h"

/* Symbols are compared as keys: in lower case, without blanks, underscores or brackets, and with
 * each bar as a minus before its digit. No two groups share a key. */
typedef char symbol_key[GG_GROUP_NAME_SIZE];

/* The length of a bar that follows its digit, as in "R3-m", "P1bar" or with an overline; or 0. */
static size_t trailing_bar(const char *text)
{
    if (text[0] == '-' && !gg_is_digit(text[1]))
        return 1;
    if (strncmp(text, "\u0305", 2) == 0 || strncmp(text, "\u0304", 2) == 0)
        return 2;
    return strncasecmp(text, "bar", 3) == 0 ? 3 : 0;
}

static void make_key(const char *symbol, symbol_key key)
{
    size_t length = 0;
    for (const char *c = symbol; *c && length + 2 < sizeof(symbol_key); c++) {
        if (gg_is_digit(*c) && trailing_bar(c + 1) > 0) {
            key[length++] = '-';
            key[length++] = *c;
            c += trailing_bar(c + 1);
        } else if (strncmp(c, "\xE2\x82", 2) == 0 && ((unsigned char)c[2] & 0xF8) == 0x80) {
            c += 2; /* a subscript digit */
            key[length++] = (char)('0' + (*c & 7));
        } else if (strncmp(c, "\u2212", 3) == 0 || strncmp(c, "\u2013", 3) == 0) {
            c += 2;
            key[length++] = '-';
        } else if ((unsigned char)*c > ' ' && !strchr("_()[]{}~'\",", *c)) {
            key[length++] = (char)tolower((unsigned char)*c);
        }
    }
    key[length] = '\0';
}

/* A full symbol without the axes that its planes imply: p21/n21/m21/a gives pnma. The main axis of
 * a tetragonal or hexagonal group stays. */
static void shorten_key(const symbol_key full, symbol_key key)
{
    const char *slash = strchr(full, '/');
    bool is_cubic = slash && full[1] == '4' && strchr(slash, '3');
    bool keeps_first = slash && !is_cubic && (full[1] == '4' || full[1] == '6');
    size_t length = 0;
    for (const char *c = full; *c;) {
        bool may_go = !keeps_first || c > slash;
        if (may_go && (*c == '2' || *c == '4') && c[1] == '/')
            c += 2;
        else if (may_go && (*c == '2' || *c == '4') && gg_is_digit(c[1]) && c[2] == '/')
            c += 3;
        else
            key[length++] = *c++;
    }
    key[length] = '\0';
}

static void remove_all(symbol_key key, const char *part)
{
    size_t length = strlen(part);
    for (char *at; (at = strstr(key, part));)
        memmove(at, at + length, strlen(at + length) + 1);
}

/* Five groups now write their double glide plane as e. The old letter names one of its two
 * directions, and follows the axes when a setting permutes them. */
static char old_glide_letter(const gg_group_setting *setting)
{
    char standard = setting->number <= 41 ? 'b' : 'a', letter = 'a';
    for (const char *c = setting->choice; *c; c++) {
        if (*c == standard)
            return letter;
        letter = (char)(letter + (*c >= 'a'));
    }
    return standard;
}

/* Three spellings of the setting that files use, as keys. They need not differ. */
static void list_spellings(const gg_group_setting *setting, symbol_key keys[3])
{
    int number = setting->number;
    make_key(setting->symbol, keys[0]);
    memcpy(keys[1], keys[0], sizeof(symbol_key));
    memcpy(keys[2], keys[0], sizeof(symbol_key));
    if (number >= 3 && number <= 15) {
        snprintf(keys[1], sizeof(symbol_key), "%s", setting->symbol);
        remove_all(keys[1], " 1");
        make_key(keys[1], keys[1]);
    } else if (number == 39 || number == 41 || number == 64 || number == 67 || number == 68) {
        int face = keys[0][0] - 'a' + 1;
        keys[0][face] = 'e';
        keys[1][face] = old_glide_letter(setting);
        /* The plane's other direction. In groups 67 and 68 that names another setting. */
        if (number < 67)
            keys[2][face] = (char)('a' + 'b' + 'c' - keys[0][0] - keys[1][face]);
    } else if ((number >= 200 && number <= 206) || number >= 221) {
        remove_all(keys[1], "-"); /* Fm3m */
    } else if (setting->choice[0] == 'H') {
        keys[1][0] = 'h'; /* as the Protein Data Bank writes hexagonal axes */
    }
}

bool gg_group_setting_has_code(const gg_group_setting *setting, const char *code)
{
    const char *choice = setting->choice;
    char origin = gg_group_setting_origin(setting);
    if (origin && code[0] == origin) {
        if (*++code == '\0')
            return true;
    } else if (origin && gg_is_digit(code[0])) {
        return false;
    }
    choice += origin != '\0';
    if (setting->number <= 15 && code[0] != '\0' && code[1] == '\0')
        return tolower((unsigned char)code[0]) == choice[choice[0] == '-']; /* the unique axis */
    if (setting->number <= 15 && choice[0] && !choice[1] && code[0] && gg_is_digit(code[1]))
        return tolower((unsigned char)code[0]) == choice[0]; /* all cell choices are alike */
    return strcasecmp(code, *choice ? choice : "abc") == 0;
}

/* True if what follows a symbol allows the setting. ICSD writes S and Z for the two origins. */
static bool allows(const char *suffix, const gg_group_setting *setting)
{
    static const char *const ORIGINS[] = {
        "1",       "2",       "s",        "z",        "o1", "o2", "originchoice1", "originchoice2",
        "origin1", "origin2", "origin-1", "origin-2", NULL};
    static const char *const AXES[] = {
        "h", "r", "hr", "rh", "hexagonal", "rhombohedral", "hexagonalaxes", "rhombohedralaxes",
        NULL};
    bool has_colon = suffix[0] == ':';
    suffix += has_colon;
    if (*suffix == '\0')
        return true;
    int origin = gg_text_find(suffix, ORIGINS), axes = gg_text_find(suffix, AXES);
    if (origin >= 0 && gg_group_setting_origin(setting))
        return setting->choice[0] == '1' + origin % 2;
    if (axes >= 0)
        return setting->choice[0] == "HR"[axes % 2];
    return has_colon && (origin == 0 || gg_group_setting_has_code(setting, suffix));
}

/* True if the key is the setting's number or symbol, with a suffix that allows it. */
static bool is_named(const symbol_key key, const gg_group_setting *setting)
{
    if (gg_is_digit(key[0])) {
        char *suffix;
        return strtol(key, &suffix, 10) == setting->number && allows(suffix, setting);
    }
    if (key[0] != 'h' && key[0] != tolower((unsigned char)setting->symbol[0]))
        return false;
    symbol_key keys[3];
    list_spellings(setting, keys);
    for (int i = 0; i < 3; i++)
        if (strncmp(key, keys[i], strlen(keys[i])) == 0 && allows(key + strlen(keys[i]), setting))
            return true;
    return false;
}

static bool match_key(const symbol_key key, int least_number, bool matches[GG_GROUP_SETTING_COUNT])
{
    const gg_group_setting *settings = gg_group_settings();
    bool any = false;
    for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++) {
        matches[i] = settings[i].number >= least_number && is_named(key, &settings[i]);
        any = any || matches[i];
    }
    return any;
}

/* "Pnma (No. 62)" and "Pnma #62" repeat the number after the symbol. */
static void cut_number(symbol_key key)
{
    char *number = strstr(key, "no.") ? strstr(key, "no.") : strchr(key, '#');
    if (number && number > key)
        *number = '\0';
}

/* Matches a symbol such as "Pnma (62)". The number has to be the group's, because "P 4 (2)" has a
 * subscript there. */
static bool match_with_number(const char *symbol, bool matches[GG_GROUP_SETTING_COUNT])
{
    const char *bracket = strrchr(symbol, '(');
    if (!bracket)
        return false;
    char *end, name[GG_GROUP_NAME_SIZE];
    long number = strtol(bracket + 1, &end, 10);
    snprintf(name, sizeof name, "%.*s", (int)(bracket - symbol), symbol);
    symbol_key key = "";
    make_key(name, key);
    if (strcmp(end, ")") != 0 || !match_key(key, 1, matches))
        return false;
    const gg_group_setting *settings = gg_group_settings();
    bool any = false;
    for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++) {
        matches[i] = matches[i] && settings[i].number == number;
        any = any || matches[i];
    }
    return any;
}

bool gg_symbol_match(const char *symbol, bool matches[GG_GROUP_SETTING_COUNT])
{
    enum { FIRST_WITH_A_LONG_SYMBOL = 47 };
    symbol_key key = "", short_key = "";
    make_key(symbol, key);
    cut_number(key);
    shorten_key(key, short_key);
    return match_key(key, 1, matches) || match_key(short_key, FIRST_WITH_A_LONG_SYMBOL, matches) ||
           match_with_number(symbol, matches);
}

/* The Hall symbol of a monoclinic group. `part` is what its full key has for the unique `axis`,
 * such as 21, c or 2/m; false if it is nothing of that kind. The origin is on the inversion centre,
 * or else on the axis or plane. */
static bool monoclinic_hall(char lattice, int axis, const char *part, char hall[GG_GROUP_NAME_SIZE])
{
    static const char *const DIAGONALS[] = {"bc", "ac", "ab"};
    const char own = (char)('a' + axis);
    bool has_axis = part[0] == '2', is_screw = has_axis && part[1] == '1';
    const char *plane = part + has_axis + is_screw;
    if (has_axis && *plane && (*plane++ != '/' || !*plane))
        return false;
    if (*plane ? plane[1] || *plane == own || !strchr("mabcn", *plane) : !has_axis)
        return false;
    snprintf(hall, GG_GROUP_NAME_SIZE, "%s%c %s2%c%.*s%.2s", has_axis && *plane ? "-" : "", lattice,
             has_axis ? "" : "-", 'x' + axis, (int)is_screw, &own,
             *plane == 'n'   ? DIAGONALS[axis]
             : *plane == 'm' ? ""
                             : plane);
    return true;
}

bool gg_symbol_to_hall(const char *symbol, int unique_axis, char hall[GG_GROUP_NAME_SIZE])
{
    /* Triclinic and tetragonal keys after the lattice's letter, and the same in Hall symbols. */
    static const char *const OTHERS[][2] = {
        {"1", "1"},     {"-1", "-1"},    {"4", "4"},       {"-4", "-4"},      {"4/m", "4 -1"},
        {"422", "4 2"}, {"4mm", "4 -2"}, {"-42m", "-4 2"}, {"-4m2", "-4 -2"}, {"4/mmm", "4 2 -1"},
    };
    symbol_key key = "";
    bool matches[GG_GROUP_SETTING_COUNT];
    make_key(symbol, key);
    if (!key[0] || !strchr("abcif", key[0]) || gg_symbol_match(symbol, matches))
        return false;
    const char *rest = key + 1;
    for (size_t i = 0; i < GG_COUNT(OTHERS); i++) {
        if (strcmp(rest, OTHERS[i][0]) == 0 && (!strchr(rest, '4') || strchr("cf", key[0]))) {
            snprintf(hall, GG_GROUP_NAME_SIZE, "%c %s", key[0], OTHERS[i][1]);
            return true;
        }
    }
    /* A full monoclinic key has a 1 for each of the two other axes. */
    const int part_length = (int)strlen(rest) - 2;
    for (int axis = 0; part_length > 0 && axis < 3; axis++) {
        symbol_key part = "";
        snprintf(part, sizeof part, "%.*s", part_length, rest + axis);
        if (strspn(rest, "1") >= (size_t)axis &&
            strspn(rest + axis + part_length, "1") == (size_t)(2 - axis) &&
            monoclinic_hall(key[0], axis, part, hall))
            return true;
    }
    /* In a PDB file, "C 2 1" is C 2 and the count Z. */
    return unique_axis >= 0 && !strstr(symbol, "2 1") && !strstr(symbol, "2\t1") &&
           monoclinic_hall(key[0], unique_axis, rest, hall);
}

bool gg_symbol_is_p1(const char *symbol)
{
    symbol_key key;
    make_key(symbol, key);
    return strcmp(key, "p1") == 0 || strcmp(key, "1") == 0;
}
