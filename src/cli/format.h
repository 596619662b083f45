/* The formats in which the command can answer. */
#ifndef BT_CLI_FORMAT_H
#define BT_CLI_FORMAT_H

#include "cli/options.h"

typedef enum output_format {
    OUTPUT_TEXT,
    OUTPUT_JSON,
    OUTPUT_CSV,
    OUTPUT_DOT,
    OUTPUT_SVG,
    OUTPUT_HTML,
} output_format;

/* A set of formats. */
#define AS(name) (1U << OUTPUT_##name)

/* By --format, --json, or the extension of --output. Otherwise it is the lowest of `offered`. */
bt_status format_choose(const command_options *options, unsigned offered, output_format *format,
                        bt_error *error);

#endif
