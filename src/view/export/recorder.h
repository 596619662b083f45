/* Records a search for the viewer of web/, a stretch of steps at a time. */
#ifndef BT_VIEW_EXPORT_RECORDER_H
#define BT_VIEW_EXPORT_RECORDER_H

#include "base/intern.h"
#include "view/model/replay.h"

typedef struct bt_recorder {
    const bt_view *shown;
    const char *notice; /* optional: for the viewer to show */
    uint64_t recorded;  /* steps, with the start */
    bt_stepper steps;
    bt_replay stack;
    bt_intern_table texts, styles;
    size_t texts_written, styles_written;
    FILE *file;          /* like the rest, of the stretch that is being written */
    size_t bytes, cells; /* written, and drawn */
    bool out_of_memory;
} bt_recorder;

/* Close it even if it fails to open. */
bt_status bt_recorder_open(bt_recorder *self, const bt_view *shown, bt_error *error);
void bt_recorder_close(bt_recorder *self);

/* Writes the next steps as one JSON object. It writes fewer than `most` if the search ends, if
 * `seconds` pass, or if they grow too large for a page. After a failure the object is whole, and
 * has the steps before it. */
bt_status bt_recorder_write(bt_recorder *self, FILE *file, uint64_t most, double seconds,
                            bt_error *error);

static inline bool bt_recorder_is_complete(const bt_recorder *self)
{
    return self->steps.now.kind == BT_STEP_END;
}

#endif
