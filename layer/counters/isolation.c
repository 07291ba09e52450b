#include "layer/counters/isolation.h"

#include "capture/platform.h"
#include "capture/ticker.h"
#include "layer/counters/counters.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* No call waits for an event, so we poll: often at first, since most passes are short. */
enum { SHORTEST_NAP_NS = 20000, LONGEST_NAP_NS = 1000000 };

/* A turn that stands still for this long may need another after all, as when a shader waits for one
 * on another queue. Others then run beside it, and are not counted. */
static const uint64_t patience_ns = 3000000000;

static struct service {
    pthread_mutex_t life_lock; /* for starting and stopping */
    struct cap_ticker ticker;
    _Atomic uint32_t app_queues; /* of all devices */
    _Atomic bool exiting;
    long nap_ns;

    pthread_mutex_t lock;
    pthread_cond_t sampled;
    struct layer_turn *firsts;   /* the oldest turn of each queue that has any */
    struct layer_turn *sampling; /* the thread uses this one without the lock */
    _Atomic uint32_t measuring;  /* turns that have passes */
} service;

static struct layer_stop closed_stop(const struct layer_turn *turn)
{
    uint32_t position = turn->position, last = 2 * turn->passes.count + 1;
    if (position == 0 || position == last)
        return (struct layer_stop){turn->gate, position ? LAYER_AFTER : LAYER_BEFORE};
    enum layer_edge edge = (position - 1) % 2;
    return (struct layer_stop){turn->passes.items[(position - 1) / 2].gates[edge], edge};
}

/* The link to the first turn of the queue, or else the one at the end of the list. */
static struct layer_turn **find_queue(VkQueue queue)
{
    struct layer_turn **link = &service.firsts;
    while (*link && (*link)->queue != queue)
        link = &(*link)->next_queue;
    return link;
}

static void give_up(struct layer_turn *turn)
{
    struct layer_turn **link = find_queue(turn->queue), *first = *link, *before = NULL;
    for (struct layer_turn *other = first; other && other != turn; other = other->later)
        before = other;
    if (before) {
        before->later = turn->later;
        first->last = turn->later ? first->last : before;
    } else {
        *link = turn->next_queue;
        /* The queue goes to the back, so that a busy one cannot starve the others. */
        if (turn->later) {
            turn->later->last = turn->last;
            *find_queue(turn->queue) = turn->later;
        }
    }
    turn->is_waiting = false;
    service.measuring -= turn->passes.count > 0;
    layer_stop_open(turn->device, closed_stop(turn));
}

/* Whether no other turn has begun, apart from any that have stood still since `still_since_ns`. */
static bool is_alone(const struct layer_turn *turn, uint64_t still_since_ns)
{
    for (const struct layer_turn *other = service.firsts; other; other = other->next_queue)
        if (other != turn && other->position > 0 && other->moved_ns >= still_since_ns)
            return false;
    return true;
}

static void sample(struct layer_turn *turn, enum layer_edge edge)
{
    struct cap_sampler *sampler = cap_stream_sampler(turn->device->stream);
    struct layer_isolated_pass *pass = &turn->passes.items[(turn->position - 1) / 2];
    if (edge == LAYER_BEFORE)
        turn->is_disturbed = !is_alone(turn, 0);
    if (turn->is_disturbed)
        return;
    service.sampling = turn;
    pthread_mutex_unlock(&service.lock);
    if (edge == LAYER_BEFORE) {
        cap_sampler_begin_pass(sampler);
    } else {
        pass->count = cap_sampler_end_pass(sampler, &pass->sample).count;
        pass->why = pass->count ? CAP_COUNTED : CAP_UNCOUNTED_FAILED;
    }
    pthread_mutex_lock(&service.lock);
    service.sampling = NULL;
    pthread_cond_broadcast(&service.sampled);
}

/* Lets the GPU go from the stop that it has reached to the next. */
static void advance(struct layer_turn *turn)
{
    struct layer_stop reached = closed_stop(turn);
    if (turn->position == 0) {
        for (struct layer_turn *other = service.firsts; other; other = other->next_queue)
            other->is_disturbed = true;
    } else if (reached.gate != turn->gate) {
        sample(turn, reached.edge);
    } else {
        give_up(turn);
        return;
    }
    turn->position++;
    turn->moved_ns = cap_monotonic_ns();
    layer_stop_close(turn->device, closed_stop(turn));
    layer_stop_open(turn->device, reached);
}

static bool advance_any(void)
{
    uint64_t now_ns = cap_monotonic_ns(), still_since_ns = now_ns - CAP_MIN(now_ns, patience_ns);
    /* Turns that have begun come first: one only seems to stand still if we were not running. */
    for (int has_begun = 1; has_begun >= 0; has_begun--)
        for (struct layer_turn *turn = service.firsts; turn; turn = turn->next_queue) {
            if ((turn->position > 0) != has_begun ||
                (!has_begun && !is_alone(turn, still_since_ns)))
                continue;
            VkResult status = layer_stop_status(turn->device, closed_stop(turn));
            if (status == VK_EVENT_RESET)
                continue;
            if (status == VK_EVENT_SET)
                advance(turn);
            else
                give_up(turn);
            return true;
        }
    return false;
}

static bool serve(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&service.lock);
    while (service.exiting && service.firsts)
        give_up(service.firsts);
    bool moved = advance_any(), is_busy = service.firsts != NULL;
    pthread_mutex_unlock(&service.lock);

    if (moved || !is_busy) {
        service.nap_ns = SHORTEST_NAP_NS;
    } else {
        nanosleep(&(struct timespec){.tv_nsec = service.nap_ns}, NULL);
        service.nap_ns = CAP_MIN(service.nap_ns + service.nap_ns / 4, LONGEST_NAP_NS);
    }
    return is_busy;
}

/* From here on the driver may be torn down, and the app's handlers may wait for the GPU. */
static void at_exit(void)
{
    service.exiting = true;
    cap_ticker_drain(&service.ticker);
}

/* Also in a forked child, which has neither the thread nor any right to its parent's turns. */
static void start_afresh(void)
{
    service = (struct service){.nap_ns = SHORTEST_NAP_NS};
    pthread_mutex_init(&service.life_lock, NULL);
    pthread_mutex_init(&service.lock, NULL);
    pthread_cond_init(&service.sampled, NULL);
    cap_ticker_init(&service.ticker, serve, NULL);
}

static void prepare_process(void)
{
    start_afresh();
    pthread_atfork(NULL, NULL, start_afresh);
    atexit(at_exit);
}

static uint32_t queues_of(const struct layer_device *device)
{
    uint32_t count = 0;
    for (uint32_t family = 0; family < LAYER_MAX_FAMILIES; family++)
        count += device->families[family].app_queues;
    return CAP_MAX(count, 1);
}

bool layer_isolation_join(struct layer_device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);
    pthread_mutex_lock(&service.life_lock);
    bool runs = service.app_queues > 0 || cap_ticker_start(&service.ticker);
    if (runs)
        service.app_queues += queues_of(device);
    pthread_mutex_unlock(&service.life_lock);
    device->counters->isolating_process = getpid();
    return runs;
}

static bool is_inherited(const struct layer_device *device)
{
    return device->counters->isolating_process != getpid();
}

void layer_isolation_leave(struct layer_device *device)
{
    if (is_inherited(device))
        return;
    pthread_mutex_lock(&service.life_lock);
    service.app_queues -= queues_of(device);
    if (service.app_queues == 0)
        cap_ticker_stop(&service.ticker);
    pthread_mutex_unlock(&service.life_lock);
}

bool layer_isolation_needs_turns(const struct layer_device *device)
{
    /* A queue's first stop waits for all its earlier work, but not for that of another queue. */
    return service.app_queues > 1 && (cap_stream_is_live(device->stream) || service.measuring > 0);
}

void layer_turn_enqueue(struct layer_turn *turn)
{
    turn->position = 0;
    turn->later = turn->next_queue = NULL;
    pthread_mutex_lock(&service.lock);
    turn->is_waiting = !service.exiting && !is_inherited(turn->device);
    if (turn->is_waiting) {
        service.measuring += turn->passes.count > 0;
        layer_stop_close(turn->device, closed_stop(turn));
        struct layer_turn **link = find_queue(turn->queue);
        *(*link ? &(*link)->last->later : link) = turn;
        (*link)->last = turn;
    }
    pthread_mutex_unlock(&service.lock);
    cap_ticker_wake(&service.ticker);
}

void layer_turn_withdraw(struct layer_turn *turn)
{
    if (is_inherited(turn->device))
        return;
    pthread_mutex_lock(&service.lock);
    while (service.sampling == turn)
        pthread_cond_wait(&service.sampled, &service.lock);
    if (turn->is_waiting)
        give_up(turn);
    pthread_mutex_unlock(&service.lock);
}
