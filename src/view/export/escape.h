/* Writes anyone's text so that it stays text, whatever bytes it holds. */
#ifndef BT_VIEW_EXPORT_ESCAPE_H
#define BT_VIEW_EXPORT_ESCAPE_H

#include <stdio.h>

/* A string with its quotes. It is also safe inside a page's script element. */
void bt_escape_json(FILE *file, const char *text);
/* For content and for attributes, in XML and in HTML. */
void bt_escape_markup(FILE *file, const char *text);
/* For the inside of a quoted Graphviz label. */
void bt_escape_dot(FILE *file, const char *text);
/* A cell of CSV, in quotes where it needs them, or always. An apostrophe goes before one that a
 * spreadsheet would take for a formula. */
void bt_escape_csv(FILE *file, const char *text);
void bt_escape_csv_quoted(FILE *file, const char *text);
/* One word of a command line. */
void bt_escape_shell(FILE *file, const char *text);
/* For one line of a terminal or a text file. */
void bt_escape_plain(FILE *file, const char *text);

/* Writes a cost as a member of a JSON object, between two texts, or nothing for NAN. JSON has no
 * infinity, so that is null. */
void bt_escape_json_cost(FILE *file, const char *before, const char *key, double cost,
                         const char *after);

#endif
