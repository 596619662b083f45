/* A file that the command line names, where "-" is standard input. */
#ifndef BT_CLI_INPUT_H
#define BT_CLI_INPUT_H

#include <stdio.h>
#include <string.h>

/* For messages. */
static inline const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

/* NULL on failure, with errno set. */
static inline FILE *input_open(const char *path)
{
    return strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
}

/* Standard input stays open, so that --output can tell whether it is the same file. */
static inline void input_close(FILE *file)
{
    if (file != stdin)
        fclose(file);
}

#endif
