/* Numbers in text. The decimal mark is a point: the library's calls run in the C locale. */
#ifndef GG_BASE_NUMBER_H
#define GG_BASE_NUMBER_H

#include <stdbool.h>

/* Reads the finite decimal number that `text` starts with, and returns what follows, or NULL.
 * It may have an exponent in E or as Fortran writes it (1D-3, 0.1234-100), and an uncertainty in
 * brackets, as in 1.25(3). */
const char *gg_scan_number(const char *text, double *value);

/* The same after any blanks, but the number must end there: what follows is a blank, a comment, or
 * a negative decimal that touches it, as in fixed columns. */
const char *gg_scan_column(const char *text, double *value);

/* True if `word`, which may be NULL, is such a number and nothing else. */
bool gg_is_number(const char *word, double *value);

/* True if `word` is a ratio of small whole numbers, such as -1/3. */
bool gg_is_ratio(const char *word, double *value);

/* True if `text`, apart from blanks around it, is one number in plain notation, as in JSON. */
bool gg_text_to_number(const char *text, double *value);

enum { GG_NUMBER_TEXT_SIZE = 32 };

/* A short decimal form that reads back as exactly `value`. Returns `text`. */
const char *gg_text_from_number(double value, char text[GG_NUMBER_TEXT_SIZE]);

#endif
