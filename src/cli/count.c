/* How any count is answered. Only one that is whole, or that reached its limit, shows a number. */
#include "cli/verbs.h"

#include "base/fail.h"

#include <stdlib.h>

static bt_status write_count(errand *self, const bt_count *total, bool complete, bt_error *error)
{
    char *digits = bt_count_to_text(total);
    if (!digits)
        return bt_fail_memory(error);
    if (self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:s, s:b}", "count", digits, "complete", complete));
    else
        output_print(&self->out, "%s\n", digits);
    free(digits);
    return BT_OK;
}

bt_status answer_count(errand *self, count_method *method, bt_error *error)
{
    bt_count *total = bt_count_new();
    if (!total)
        return bt_fail_memory(error);
    bt_status status = method(self, total, error);
    if (status == BT_OK || status == BT_LIMIT_REACHED)
        status = write_count(self, total, status == BT_OK, error);
    else if (status != BT_BAD_INPUT && self->out.format == OUTPUT_JSON && !self->out.partial)
        output_json(&self->out, json_pack("{s:n, s:b}", "count", "complete", false));
    bt_count_free(total);
    return status;
}
