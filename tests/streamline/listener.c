#include "tests/streamline/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000, MOST_BYTES = 32 << 20 };

struct listener listener_on_free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int held = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(held, (struct sockaddr *)&address, size) == 0);
    require(getsockname(held, (struct sockaddr *)&address, &size) == 0);
    return (struct listener){held, ntohs(address.sin_port)};
}

struct listener listener_on_unix_socket(void)
{
    const struct sockaddr_un address = {AF_UNIX, "\0streamline-annotate"};
    const socklen_t size = offsetof(struct sockaddr_un, sun_path) + 20;
    int held = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* The name is fixed, and another run of this test may have it. */
    for (int waited_ms = 0; bind(held, (const struct sockaddr *)&address, size) != 0;) {
        if (errno != EADDRINUSE || (waited_ms += 100) > PATIENCE_MS)
            fail_test("cannot take gatord's socket (is a gatord running?): %s", strerror(errno));
        poll(NULL, 0, 100);
    }
    return (struct listener){held, 0};
}

void listener_listen(struct listener listener)
{
    require(listen(listener.socket, 4) == 0);
}

int listener_accept(struct listener listener)
{
    require(poll(&(struct pollfd){listener.socket, POLLIN, 0}, 1, PATIENCE_MS) == 1);
    return accept4(listener.socket, NULL, NULL, SOCK_CLOEXEC);
}

static int64_t take_number(const uint8_t **at)
{
    uint64_t value = 0;
    unsigned shift = 0;
    do {
        value |= (uint64_t)(**at & 0x7f) << shift;
        shift += 7;
    } while (*(*at)++ & 0x80);
    return (int64_t)(shift < 64 && (*at)[-1] & 0x40 ? value | UINT64_MAX << shift : value);
}

static void copy_text(char text[128], const uint8_t *at, const uint8_t *end)
{
    snprintf(text, 128, "%.*s", (int)(end - at), (const char *)at);
}

static void hear_job(struct heard *heard, const uint8_t *at, const uint8_t *end)
{
    struct job job;
    take_number(&at);
    job.track = take_number(&at);
    assert_in_range(job.track, 1, heard->tracks);
    job.start_ns = take_number(&at);
    job.duration_ns = take_number(&at);
    copy_text(job.text, at + 4 + 2, end);
    if (heard->job_count++ < COUNT_OF(heard->jobs))
        heard->jobs[heard->job_count - 1] = job;
}

static void hear_message(struct heard *heard, uint8_t type, const uint8_t *at, const uint8_t *end)
{
    int64_t first = take_number(&at);
    if (type == 0x0d) {
        copy_text(heard->view, at, end);
    } else if (type == 0x0b) {
        heard->tracks++;
    } else if (type == 0x0c) {
        hear_job(heard, at, end);
    } else if (type == 0x06) {
        heard->markers++;
        copy_text(heard->last_marker, at, end);
    } else if (type == 0x08) {
        heard->first_counter = heard->first_counter ? heard->first_counter : first;
    } else {
        require(type == 0x09 && take_number(&at) == 0);
        uint64_t index = take_number(&at) - heard->first_counter;
        require(index < COUNT_OF(heard->totals));
        heard->totals[index] += take_number(&at);
    }
}

static struct heard hear(int connection, int flags, bool may_be_cut)
{
    static uint8_t bytes[MOST_BYTES];
    require(poll(&(struct pollfd){connection, POLLIN, 0}, 1, PATIENCE_MS) == 1);
    uint8_t *end = bytes;
    for (ssize_t got; (got = recv(connection, end, bytes + MOST_BYTES - end, flags)) > 0;)
        end += got;

    struct heard heard = {0};
    require(end - bytes >= 20 && memcmp(bytes, "ANNOTATE 5\n", 11) == 0);
    memcpy(&heard.process, bytes + 15, sizeof heard.process);
    const uint8_t *at = bytes + 20;
    for (uint32_t size; end - at >= 5; at += 5 + size) {
        memcpy(&size, at + 1, sizeof size);
        if (size > (size_t)(end - at - 5))
            break;
        hear_message(&heard, at[0], at + 5, at + 5 + size);
    }
    require(may_be_cut || at == end);
    return heard;
}

struct heard listener_hear(int connection, bool may_be_cut)
{
    return hear(connection, MSG_DONTWAIT, may_be_cut);
}

struct heard listener_hear_to_end(int connection)
{
    return hear(connection, 0, false);
}
