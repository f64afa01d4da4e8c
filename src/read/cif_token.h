/* A CIF tokenizer that never fails: broken syntax is for its callers to judge, and only where it
 * touches what they need. It does not change the text, so a copy of a scanner can read again. */
#ifndef GG_READ_CIF_TOKEN_H
#define GG_READ_CIF_TOKEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { GG_CIF_END, GG_CIF_VALUE, GG_CIF_TAG, GG_CIF_LOOP, GG_CIF_BLOCK } gg_cif_kind;

typedef struct {
    const char *text; /* not terminated; without quotes, or a block's "data_"; NULL if absent */
    uint32_t length;
    uint32_t line; /* from 1 */
    gg_cif_kind kind;
    bool is_quoted; /* or a list, whose text is what stands in its brackets */
    bool starts_line;
} gg_cif_token;

typedef struct {
    gg_cif_token token; /* the current one */
    const char *start, *rest;
    uint32_t line;      /* of `rest` */
    bool is_cif2;       /* its header has been passed, so there may be lists and triple quotes */
    bool has_open_list; /* a list was never closed, so later brackets are plain text */
} gg_cif_scanner;

/* Stands on the first token. */
gg_cif_scanner gg_cif_scan(const char *text, uint32_t first_line);

void gg_cif_advance(gg_cif_scanner *scanner);

/* False unless the list has three values. */
bool gg_cif_split_triple(const gg_cif_token *list, gg_cif_token items[3]);

/* Stretches `token` over the current one, and advances. For values whose quotes were left out. */
void gg_cif_join(gg_cif_token *token, gg_cif_scanner *scanner);

/* True if the current token is a value without quotes on the same line as the one before. */
static inline bool gg_cif_line_goes_on(const gg_cif_scanner *scanner)
{
    const gg_cif_token *token = &scanner->token;
    return token->kind == GG_CIF_VALUE && !token->starts_line && !token->is_quoted;
}

/* True if absent, empty, "?" or ".". */
static inline bool gg_cif_is_null(const gg_cif_token *token)
{
    return !token->text || token->length == 0 ||
           (token->length == 1 && (*token->text == '?' || *token->text == '.'));
}

enum { GG_CIF_TEXT_SIZE = 256 };

/* The start of the token as a string, without blanks around it. Returns a pointer into `text`. */
char *gg_cif_text(const gg_cif_token *token, char text[GG_CIF_TEXT_SIZE]);

bool gg_cif_is_number(const gg_cif_token *token, double *value);

#endif
