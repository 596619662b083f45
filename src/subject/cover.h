/* Exact cover as a subject. */
#ifndef BT_SUBJECT_COVER_H
#define BT_SUBJECT_COVER_H

#include "subject/subject.h"

#include <backtrack/cover.h>

bt_subject bt_cover_subject(bt_cover *cover);

#endif
