/* What holds for the whole interface, unless a function says otherwise.
 *
 * Ownership. Whatever a call makes is the caller's, to pass to the matching _free function, which
 * also takes NULL. A call that fails to make something gives NULL for it. Arguments are only
 * borrowed, for the call, and a pointer may not be NULL.
 *
 * Threads. The library has no global state. Any number of threads may pass one object as a const
 * pointer, and otherwise an object is for one thread at a time.
 *
 * Growth. A program built for one version runs with every later one of the same major number.
 * - A struct that ends in `reserved` gets its new fields from there, and zero keeps the old
 *   behaviour. So start it from zeros, as an initialiser does, and name the fields that you set.
 *   A call refuses one whose `reserved` is not zero. One that a call fills in needs no start.
 * - A struct that the library hands out by pointer may get new fields at its end.
 * - Any other struct is final. An enum may get new values. */
#ifndef BACKTRACK_API_H
#define BACKTRACK_API_H

#include <stdint.h>

#define BT_VERSION_MAJOR 1
#define BT_VERSION_MINOR 0
#define BT_VERSION_PATCH 0

typedef uint64_t bt_reserved;

/* clang-format off */
#ifdef __GNUC__
#define BT_BEGIN_VISIBLE _Pragma("GCC visibility push(default)")
#define BT_END_VISIBLE _Pragma("GCC visibility pop")
#define BT_EXTENSION __extension__ /* for a struct without a name, which C has and C++ lacks */
#else
#define BT_EXTENSION
#define BT_BEGIN_VISIBLE
#define BT_END_VISIBLE
#endif

/* The libraries export what is declared between these two, and nothing else. */
#ifdef __cplusplus
#define BT_BEGIN_API extern "C" { BT_BEGIN_VISIBLE
#define BT_END_API BT_END_VISIBLE }
#else
#define BT_BEGIN_API BT_BEGIN_VISIBLE
#define BT_END_API BT_END_VISIBLE
#endif
/* clang-format on */

#endif
