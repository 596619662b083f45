/* How the library reports: a status and a message. It never prints or exits. */
#ifndef BACKTRACK_STATUS_H
#define BACKTRACK_STATUS_H

#include <backtrack/api.h>

BT_BEGIN_API

typedef enum bt_status {
    BT_OK,
    BT_END,           /* there is nothing more to pull; not a failure */
    BT_LIMIT_REACHED, /* stopped at the number of solutions asked for; not a failure */
    BT_BAD_INPUT,
    BT_OUT_OF_MEMORY, /* the memory budget, or the system's memory */
    BT_OUT_OF_TIME,
    BT_CANCELLED,
    BT_SYSTEM_ERROR, /* a read or a device failed, or no thread could start */
} bt_status;

/* It means something only after a call has failed. Any call takes NULL for it. */
typedef struct bt_error {
    char message[1024];
} bt_error;

/* Writes a message as printf would, and returns `status`. For use in callbacks. */
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
bt_status
bt_fail(bt_error *error, bt_status status, const char *format, ...);

/* The library's version, such as "1.0.0". It may be later than that of the headers. */
const char *bt_version(void);

BT_END_API

#endif
