#include "read/atom_name.h"

#include <string.h>

#include "base/text.h"
#include "crystal/elements.h"
#include "read/scan.h"

gg_atom_name gg_read_atom_name(const char *name)
{
    static const char *const DUMMIES[] = {"Du", "Dum", "Dummy", "Bq",  "Lp", "Vac",
                                          "VS", "MW",  "EP",    "EPW", NULL};
    gg_atom_name found = {.two = GG_NO_ELEMENT};
    const char *c = name + strspn(name, "0123456789_*");
    size_t length = 0;
    for (; gg_is_letter(*c) && length + 1 < sizeof found.letters; c++)
        found.letters[length++] = *c;
    found.is_bare = *c == '\0' || strpbrk(c, "+-");
    found.one = gg_element_number((char[]){found.letters[0], '\0'});
    if (length < 2)
        return found;
    found.two = gg_element_number((char[]){found.letters[0], found.letters[1], '\0'});
    found.is_dummy =
        (length > 2 || found.two == GG_NO_ELEMENT) && gg_text_find(found.letters, DUMMIES) >= 0;
    if (length > 2 &&
        (gg_starts_with(found.letters, "Wat") || gg_starts_with(found.letters, "HOH"))) {
        found.one = GG_OXYGEN;
        found.two = GG_NO_ELEMENT;
    }
    return found;
}

bool gg_names_a_mixture(const char *symbol)
{
    const char *gap = symbol;
    while (gg_is_letter(*gap))
        gap++;
    const char *next = gap + strspn(gap, "0123456789./,+ ");
    bool is_parted =
        (gg_is_digit(gap[0]) && gap[1] == '.') || (next > gap && strchr("/,+ ", next[-1]));
    bool is_hash = gap[0] == '/' && strlen(gap) > 3 &&
                   gap[1 + strspn(gap + 1, "0123456789abcdefABCDEF")] == '\0';
    return gap > symbol && is_parted && !gg_is_lower(*next) && !is_hash &&
           gg_element_number(gg_read_atom_name(next).letters) > 0;
}

bool gg_names_water(const char *name)
{
    return name[0] && name[1] == '2' && strchr("HhDd", name[0]) &&
           gg_is_in_either_case(name[2], 'o');
}
