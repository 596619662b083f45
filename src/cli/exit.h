/* The command's exit statuses. */
#ifndef BT_CLI_EXIT_H
#define BT_CLI_EXIT_H

typedef enum exit_status {
    EXIT_ANSWERED,
    EXIT_REFUTED,
    EXIT_BAD_INPUT,
    EXIT_OVER_BUDGET,
    EXIT_STATUSES
} exit_status;

#endif
