/* The messages between ranks. A follower speaks first, and waits for the leader's one reply, if
 * any, before it speaks again, so no two sends can wait for each other. One thread at a time may
 * use the transport.
 */
#ifndef BT_CLUSTER_MPI_MESSAGES_H
#define BT_CLUSTER_MPI_MESSAGES_H

#include "cluster/cluster.h"

enum { LEADER = 0, ENGINE_NAME_SIZE = 32, GRANT_MAX = 1024 };

typedef enum message_kind {
    /* From a follower. */
    READY,  /* empty: the follower has opened the subject; the reply is SCHEME or STOP */
    HELLO,  /* a `hello`; the reply is WELCOME or STOP */
    REPORT, /* text: the units wanted, then UNIT SECONDS COUNT a line; the reply is GRANT or STOP */
    INPUT,  /* the three texts of a bt_input, before any result that rests on it; it has no reply */
    GOODBYE, /* a `goodbye`; the last message of every follower, which has no reply */
    /* From the leader. */
    SCHEME,  /* text: the scheme to cut under, or none to choose one */
    WELCOME, /* text: a rank's share of the units, a space, and any checking engine to use */
    GRANT,   /* units; none, where some were wanted, means that there are no more */
    STOP,
} message_kind;

typedef struct hello {
    bt_fingerprint fingerprint;
    uint64_t threads;
    char engine[ENGINE_NAME_SIZE];
} hello;

typedef struct goodbye {
    bt_status status;
    bt_error error;
} goodbye;

typedef struct message {
    message_kind kind;
    int sender;
    size_t length;
    void *content; /* followed by a zero, and valid until the next message */
} message;

int messages_ranks(void);

/* Gives up after the silence limit, and from then on the transport is broken and sends nothing. */
void messages_send(int rank, message_kind kind, const void *content, size_t length);
/* For any thread. */
void messages_sleep(void);
/* Waits for a moment. False if nothing came. */
bool messages_receive(message *received);

/* A rank that has said nothing for this long is taken for dead. Followers report far more often. */
enum { SILENT_SECONDS = 60 };
/* Seconds spent listening, which leaves out any time for which the whole job was suspended. */
double messages_clock(void);
/* The job can then only be aborted. */
bt_status messages_fail_silent(int rank, bt_error *error);
bt_status messages_check(bt_error *error);

/* Leaves MPI, or aborts the job if the transport is broken. */
void messages_close(void);

#endif
