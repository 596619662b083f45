/* Writes the message of a failure, and gives the library's version. */
#include <backtrack/status.h>

#include <stdarg.h>
#include <stdio.h>

bt_status bt_fail(bt_error *error, bt_status status, const char *format, ...)
{
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

#define DIGITS(number) #number
#define NUMBER(macro) DIGITS(macro)

const char *bt_version(void)
{
    return NUMBER(BT_VERSION_MAJOR) "." NUMBER(BT_VERSION_MINOR) "." NUMBER(BT_VERSION_PATCH);
}
