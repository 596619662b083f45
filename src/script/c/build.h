/* Compiles a file of rules together with the search, unless the cache has the result, and loads it.
 */
#ifndef BT_SCRIPT_C_BUILD_H
#define BT_SCRIPT_C_BUILD_H

#include <backtrack/units.h>

/* `object` is as from dlopen. `source` is a digest of the file, the user's headers and the macros
 * of the flags, which is the same for any compiler, machine or folder. */
bt_status build_and_load(const char *file, void **object, bt_fingerprint *source, bt_error *error);

#endif
