/* The whole interface of the library. Each header below also stands alone. */
#ifndef BACKTRACK_BACKTRACK_H
#define BACKTRACK_BACKTRACK_H

#include <backtrack/api.h>
#include <backtrack/check.h>
#include <backtrack/count.h>
#include <backtrack/cover.h>
#include <backtrack/devices.h>
#include <backtrack/drawing.h>
#include <backtrack/estimate.h>
#include <backtrack/game.h>
#include <backtrack/plugin.h>
#include <backtrack/queens.h>
#include <backtrack/run.h>
#include <backtrack/search.h>
#include <backtrack/solver.h>
#include <backtrack/status.h>
#include <backtrack/units.h>

#endif
