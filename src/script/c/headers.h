/* The headers that a file of rules is compiled with. They are inside the program, so that it works
 * wherever it is installed. cmake/headers.cmake defines these. */
#ifndef BT_SCRIPT_C_HEADERS_H
#define BT_SCRIPT_C_HEADERS_H

typedef struct embedded_header {
    const char *name; /* within the folder backtrack/ */
    const unsigned char *text;
} embedded_header;

/* Ends in one without a name. The internal ones have names such as "search.dfs.h". */
extern const embedded_header EMBEDDED_HEADERS[];
extern const char EMBEDDED_HEADERS_DIGEST[];

#endif
