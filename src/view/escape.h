/* Writes anyone's text so that it stays text, whatever bytes it holds. */
#ifndef BT_VIEW_ESCAPE_H
#define BT_VIEW_ESCAPE_H

#include <stdio.h>

/* A string with its quotes. It is also safe inside a page's script element. */
void escape_json(FILE *file, const char *text);
/* For content and for attributes, in XML and in HTML. */
void escape_markup(FILE *file, const char *text);
/* For the inside of a quoted Graphviz label. */
void escape_dot(FILE *file, const char *text);
/* A cell of CSV, in quotes where it needs them. */
void escape_csv(FILE *file, const char *text);
/* Writes a cell in quotes to `at`, which has room for twice its length and 3, and returns its end.
 */
char *escape_csv_quoted(char *at, const char *text);
/* For one line of a terminal or a text file. */
void escape_plain(FILE *file, const char *text);

/* The columns that a text takes in a font of fixed width, in any locale. */
size_t text_width(const char *text);

#endif
