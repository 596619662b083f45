/* The command's exit statuses. The library never exits, but a script's interpreter may have to. */
#ifndef BT_BASE_EXIT_H
#define BT_BASE_EXIT_H

typedef enum exit_status {
    EXIT_ANSWERED,
    EXIT_REFUTED,
    EXIT_BAD_INPUT,
    EXIT_OVER_BUDGET,
    EXIT_STATUSES
} exit_status;

#endif
