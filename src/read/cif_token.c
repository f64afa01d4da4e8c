#include "read/cif_token.h"

#include <string.h>

#include "base/text.h"
#include "read/scan.h"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* True for the last character of LF, CRLF or CR. */
static bool ends_line(const char *c)
{
    return *c == '\n' || (*c == '\r' && c[1] != '\n' && !(c[1] == '\r' && c[2] == '\n'));
}

/* Returns true if a line ended on the way. */
static bool skip_blanks_and_comments(gg_cif_scanner *scanner)
{
    uint32_t first_line = scanner->line;
    const char *c = scanner->rest;
    for (;;) {
        if (*c == '#') {
            scanner->is_cif2 |= gg_starts_with(c, "#\\#CIF_2.");
            c += strcspn(c, "\r\n");
        } else if (gg_is_blank(*c)) {
            scanner->line += ends_line(c++);
        } else if (*c == GG_BYTE_ORDER_MARK[0] && strncmp(c, GG_BYTE_ORDER_MARK, 3) == 0) {
            c += 3; /* of a file that was appended */
        } else {
            break;
        }
    }
    scanner->rest = c;
    return scanner->line != first_line;
}

/* Takes a value that may span lines, between marks of `width` characters. `close` is its closing
 * mark. If that is NULL, the value ends with its first line, so that it cannot swallow the
 * structure. */
static void scan_enclosed(gg_cif_scanner *scanner, size_t width, const char *close)
{
    const char *text = scanner->rest + width, *end = close ? close : text + strcspn(text, "\r\n");
    for (const char *c = text; c < end; c++)
        scanner->line += ends_line(c);
    scanner->rest = close ? close + width : end;
    scanner->token.text = text;
    scanner->token.length = (uint32_t)(end - text);
    scanner->token.is_quoted = true;
}

/* Each end_of_ function takes an opening mark, and returns the closing one or NULL. */
static const char *end_of_text_field(const char *c)
{
    while ((c = strchr(c + 1, ';')) && !is_line_end(c[-1])) {
    }
    return c;
}

static const char *end_of_long_string(const char *c)
{
    for (const char *at = c + 2; (at = strchr(at + 1, *c));)
        if (at[1] == *c && at[2] == *c)
            return at;
    return NULL;
}

static bool is_quote(const char *c, int count)
{
    return (*c == '\'' || *c == '"') && (count == 1 || (c[1] == *c && c[2] == *c));
}

/* Lists and tables nest, and may hold any kind of value but no tag. */
static const char *end_of_list(const char *c)
{
    for (size_t depth = 1; c && *c && *++c;) {
        depth += (size_t)((*c == '[' || *c == '{') - (*c == ']' || *c == '}'));
        if (depth == 0)
            return c;
        if (!gg_is_blank(c[-1]) && !strchr("[{:", c[-1]))
            continue;
        if (*c == '_' && c[-1] != ':')
            return NULL;
        if (is_quote(c, 3))
            c = (c = end_of_long_string(c)) ? c + 2 : NULL;
        else if (is_quote(c, 1) || *c == '#')
            c += 1 + strcspn(c + 1, (char[]){'\r', '\n', *c == '#' ? '\0' : *c, '\0'});
        else if (*c == ';' && is_line_end(c[-1]))
            c = end_of_text_field(c);
    }
    return NULL;
}

/* A quote closes only before a blank, so that 'O'Keeffe' is one value; or else the line ends it. */
static void scan_quoted(gg_cif_scanner *scanner)
{
    const char quote = *scanner->rest, *text = scanner->rest + 1, *end = text;
    while (*end && !is_line_end(*end) && !(*end == quote && (unsigned char)end[1] <= ' '))
        end++;
    scanner->rest = end + (*end == quote);
    scanner->token.text = text;
    scanner->token.length = (uint32_t)(end - text);
}

/* A tag ends at a blank or a quote, but not at the blank in "_space group_". Writers make both
 * slips, which would otherwise lose the space group unnoticed. */
static const char *after_tag(const char *c)
{
    while (((unsigned char)*c > ' ' && *c != '\'' && *c != '"') || gg_starts_with(c, " group_"))
        c++;
    return c;
}

static void scan_word(gg_cif_scanner *scanner)
{
    gg_cif_token *token = &scanner->token;
    const char *text = scanner->rest, *end = text;
    while ((unsigned char)*end > ' ')
        end++;
    scanner->rest = end;
    bool may_be_keyword = end - text >= 5 && text[4] == '_';
    if (*text == '_') {
        token->kind = GG_CIF_TAG;
        scanner->rest = end = after_tag(text);
    } else if (may_be_keyword && gg_starts_with(text, "loop_")) {
        token->kind = GG_CIF_LOOP;
        scanner->rest = text + 5;
    } else if (may_be_keyword && token->starts_line && gg_starts_with(text, "data_")) {
        token->kind = GG_CIF_BLOCK;
        text += 5;
    } else if (may_be_keyword && (gg_starts_with(text, "save_") || gg_starts_with(text, "stop_"))) {
        token->kind = GG_CIF_TAG; /* like an unknown tag, it only ends a loop */
    }
    token->text = text;
    token->length = (uint32_t)(end - text);
}

/* Some writers put a blank between a number and its uncertainty: 9.122 (3). */
static void skip_stray_uncertainty(gg_cif_scanner *scanner)
{
    const char *c = scanner->rest;
    while (*c == ' ')
        c++;
    if (*c != '(' || !gg_is_digit(scanner->rest[-1]))
        return;
    const char *close = c + 1 + strspn(c + 1, "0123456789");
    if (*close == ')' && close > c + 1 && (unsigned char)close[1] <= ' ')
        scanner->rest = close + 1;
}

void gg_cif_advance(gg_cif_scanner *scanner)
{
    bool is_first = scanner->rest == scanner->start;
    bool starts_line = skip_blanks_and_comments(scanner) || is_first;
    const char *c = scanner->rest;
    scanner->token = (gg_cif_token){
        .text = c, .line = scanner->line, .kind = GG_CIF_VALUE, .starts_line = starts_line};
    if (*c == '\0') {
        scanner->token.kind = GG_CIF_END;
    } else if (*c == ';' && (c == scanner->start || is_line_end(c[-1]))) {
        scan_enclosed(scanner, 1, end_of_text_field(c));
    } else if (scanner->is_cif2 && is_quote(c, 3)) {
        scan_enclosed(scanner, 3, end_of_long_string(c));
    } else if (scanner->is_cif2 && (*c == '[' || *c == '{') && !scanner->has_open_list) {
        const char *close = end_of_list(c);
        scanner->has_open_list = !close;
        scan_enclosed(scanner, 1, close);
    } else if (is_quote(c, 1)) {
        scanner->token.is_quoted = true;
        scan_quoted(scanner);
    } else {
        scan_word(scanner);
        skip_stray_uncertainty(scanner);
    }
}

gg_cif_scanner gg_cif_scan(const char *text, uint32_t first_line)
{
    gg_cif_scanner scanner = {.start = text, .rest = text, .line = first_line};
    gg_cif_advance(&scanner);
    return scanner;
}

bool gg_cif_split_triple(const gg_cif_token *list, gg_cif_token items[3])
{
    gg_cif_scanner scanner = {.start = list->text, .rest = list->text};
    const char *end = list->text + list->length;
    int count = 0;
    for (gg_cif_advance(&scanner); scanner.token.text < end; gg_cif_advance(&scanner)) {
        if (count == 3)
            return false;
        gg_cif_token *item = &items[count++];
        *item = scanner.token;
        if (item->text + item->length > end) /* the last one touches the bracket */
            item->length = (uint32_t)(end - item->text);
    }
    return count == 3;
}

void gg_cif_join(gg_cif_token *token, gg_cif_scanner *scanner)
{
    token->length = (uint32_t)(scanner->token.text - token->text) + scanner->token.length;
    gg_cif_advance(scanner);
}

char *gg_cif_text(const gg_cif_token *token, char text[GG_CIF_TEXT_SIZE])
{
    size_t length = token->length < GG_CIF_TEXT_SIZE ? token->length : GG_CIF_TEXT_SIZE - 1;
    if (length > 0)
        memcpy(text, token->text, length);
    text[length] = '\0';
    return token->is_quoted ? gg_trim(text) : text;
}

bool gg_cif_is_number(const gg_cif_token *token, double *value)
{
    char text[GG_CIF_TEXT_SIZE];
    if (token->is_quoted)
        return gg_is_number(gg_cif_text(token, text), value);
    return token->length > 0 && gg_scan_number(token->text, value) == token->text + token->length;
}
