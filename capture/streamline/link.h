/* The connection to gatord on this machine. Nothing here waits. Zero is closed; not thread-safe. */
#pragma once
#include "capture/encoder.h"

struct cap_link {
    bool is_open;
    int socket;
    uint64_t inode; /* the app may close our socket, and be given its number */
    cap_bytes unsent;
};

/* `port` is 0 for gatord's Unix socket. It listens only while Streamline captures. */
bool cap_link_open(struct cap_link *link, uint16_t port);

/* Sends what the socket takes. After any trouble the link is closed, and the rest forgotten. */
void cap_link_flush(struct cap_link *link);
