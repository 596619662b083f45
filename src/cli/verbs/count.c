/* Writes the answer of a count. Only a count that is whole, or that was asked for a part, shows a
 * number. */
#include "cli/verbs/count.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

bt_status write_count(command_context *self, const bt_count *total, bool complete, uint64_t nodes,
                      bt_error *error)
{
    assert(total || !complete);
    char *digits = total ? bt_count_to_text(total) : NULL;
    if (total && !digits)
        return bt_fail_memory(error);
    if (self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:s?, s:b, s:o*}", "count", digits, "complete",
                                          complete, "nodes", output_json_nodes(nodes)));
    else if (digits)
        output_print(&self->out, "%s\n", digits);
    free(digits);
    return BT_OK;
}

bt_status write_no_count(command_context *self, bt_status status)
{
    assert(status != BT_OK);
    if (status != BT_BAD_INPUT && !self->out.target.partial)
        write_count(self, NULL, false, 0, NULL);
    return status;
}

bt_status answer_count(command_context *self, count_method *method, bt_error *error)
{
    bt_count *total = bt_count_new();
    if (!total)
        return bt_fail_memory(error);
    bt_status status = method(self, total, error);
    status = status == BT_OK || status == BT_LIMIT_REACHED
                 ? write_count(self, total, status == BT_OK, bt_run_nodes(self->run), error)
                 : write_no_count(self, status);
    bt_count_free(total);
    return status;
}
