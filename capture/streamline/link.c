#include "capture/streamline/link.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int connect_to_gatord(int socket, uint16_t port)
{
    static const char name[] = "\0streamline-annotate";
    if (port) {
        const struct sockaddr_in address = {
            .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        return connect(socket, (const struct sockaddr *)&address, sizeof(address));
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, name, sizeof(name));
    /* An abstract name has no NUL at its end. */
    return connect(socket, (const struct sockaddr *)&address,
                   offsetof(struct sockaddr_un, sun_path) + sizeof(name) - 1);
}

static uint64_t inode_of(int socket)
{
    struct stat status;
    return fstat(socket, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

bool cap_link_open(struct cap_link *link, uint16_t port)
{
    link->socket = socket(port ? AF_INET : AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->socket < 0)
        return false;
    link->inode = inode_of(link->socket);
    link->is_open = connect_to_gatord(link->socket, port) == 0 || errno == EINPROGRESS;
    if (!link->is_open)
        close(link->socket);
    return link->is_open;
}

void cap_link_flush(struct cap_link *link)
{
    cap_bytes *unsent = &link->unsent;
    if (!link->is_open || unsent->count == 0)
        return;
    bool is_ours = inode_of(link->socket) == link->inode;
    ssize_t sent = is_ours ? send(link->socket, unsent->items, unsent->count, MSG_NOSIGNAL) : -1;
    if (sent >= 0) {
        unsent->count -= (uint32_t)sent;
        memmove(unsent->items, unsent->items + sent, unsent->count);
    } else if (!is_ours || errno != EAGAIN) {
        if (is_ours)
            close(link->socket);
        link->is_open = false;
        unsent->count = 0;
    }
}
