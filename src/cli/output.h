/* Where answers go, and in which format. */
#ifndef BT_CLI_OUTPUT_H
#define BT_CLI_OUTPUT_H

#include "cli/destination.h"
#include "cli/format.h"

#include <jansson.h>
#include <stdatomic.h>

typedef struct output {
    FILE *file;
    output_format format;
    bool terminal;
    atomic_int failure; /* the errno of the first write that failed */
    const char *name;
    destination target;
    const bt_run *run; /* optional: its end cuts a very long line short */
} output;

bt_status output_open(output *self, const command_options *options, output_format format,
                      bt_error *error);

/* Returns `status`, which is how the work went, unless the writing has failed. A file gets its name
 * only if both went well. */
bt_status output_close(output *self, bt_status status, bt_error *error);

/* Each returns false once a write has failed. One thread may flush while another writes. */
bool output_write(output *self, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) bool output_print(output *self, const char *format, ...);
/* Writes one line, and takes over `value`, which is NULL if there was no memory for it. */
bool output_json(output *self, json_t *value);
/* The member "nodes" of an answer: a string, or NULL for 0. */
json_t *output_json_nodes(uint64_t nodes);
bool output_flush(output *self);
/* Notes that a part of the answer is missing for want of memory. */
bool output_fail_memory(output *self);

/* Writes a number, and perhaps one byte more, and returns the end of the number. */
char *output_digits(char *out, uint64_t value);

/* What stands between two choices. */
const char *output_separator(const output *self);

/* These two are for a caller that writes to the file itself, and holds its lock. `shift` is added
 * to each number, and leaves it at 0 or more. */
void output_numbers(output *self, const bt_choice *numbers, size_t count, int shift);
void output_note_failure(output *self);

/* One line on standard error, without control characters. In a cluster, only the leader makes any.
 */
__attribute__((format(printf, 1, 2))) void output_remark(const char *format, ...);

#endif
