#include "gles-shim/resources.h"

#include "gles-shim/window_system.h"

#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the lists and references */
static struct shim_resource *contexts, *surfaces;
static uint32_t surfaces_after_sweep; /* the lock guards it too */

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void guard_fork(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static struct shim_resource **link_to(struct shim_resource **list, struct shim_handle handle)
{
    while (*list && !shim_is_named(*list, handle.display, handle.value))
        list = &(*list)->next;
    return list;
}

static struct shim_resource *hold(struct shim_resource **list, struct shim_handle handle)
{
    take_lock();
    struct shim_resource *resource = *link_to(list, handle);
    if (resource)
        resource->references++;
    drop_lock();
    return resource;
}

void shim_release_resource(struct shim_resource *resource)
{
    if (!resource)
        return;
    take_lock();
    bool last = --resource->references == 0;
    drop_lock();
    if (!last)
        return;
    shim_context_free(resource->context);
    shim_surface_finish(&resource->surface);
    free(resource);
}

/* A `value` of 0 takes any handle of the display. False if there was none. */
static bool remove_one(struct shim_resource **list, struct shim_handle handle)
{
    take_lock();
    while (*list && ((*list)->handle.display != handle.display ||
                     (handle.value && (*list)->handle.value != handle.value)))
        list = &(*list)->next;
    struct shim_resource *resource = *list;
    if (resource)
        *list = resource->next;
    drop_lock();
    bool found = resource != NULL;
    shim_release_resource(resource);
    return found;
}

static struct shim_resource *add(struct shim_resource **list, struct shim_handle handle,
                                 struct shim_context *context)
{
    static pthread_once_t fork_once = PTHREAD_ONCE_INIT;
    pthread_once(&fork_once, guard_fork);
    /* Closing an X connection destroys its contexts and windows without a call that we see. */
    remove_one(list, handle);
    struct shim_resource *resource = malloc(sizeof(*resource));
    if (!resource) {
        shim_context_free(context);
        shim_out_of_memory();
        return NULL;
    }
    take_lock();
    *resource = (struct shim_resource){.handle = handle,
                                       .references = 1,
                                       .next = *list,
                                       .context = context,
                                       .surface.lock = PTHREAD_MUTEX_INITIALIZER};
    *list = resource;
    drop_lock();
    return resource;
}

struct shim_resource *shim_add_context(struct shim_handle handle, uintptr_t shared)
{
    struct shim_resource *other = hold(&contexts, (struct shim_handle){handle.display, shared});
    struct shim_context *context = shim_context_new(other ? other->context : NULL);
    shim_release_resource(other);
    if (!context)
        shim_out_of_memory();
    return context ? add(&contexts, handle, context) : NULL;
}

struct shim_resource *shim_add_surface(struct shim_handle handle)
{
    return add(&surfaces, handle, NULL);
}

static struct shim_resource *find(struct shim_resource **list, struct shim_handle handle)
{
    take_lock();
    struct shim_resource *resource = *link_to(list, handle);
    drop_lock();
    return resource;
}

struct shim_resource *shim_find_context(struct shim_handle handle)
{
    return find(&contexts, handle);
}

struct shim_resource *shim_listed_surface(struct shim_handle handle)
{
    return find(&surfaces, handle);
}

struct shim_resource *shim_hold_context(struct shim_handle handle)
{
    return hold(&contexts, handle);
}

struct shim_resource *shim_hold_surface(struct shim_handle handle)
{
    return hold(&surfaces, handle);
}

void shim_remove_context(struct shim_handle handle)
{
    if (handle.value)
        remove_one(&contexts, handle);
}

void shim_remove_surface(struct shim_handle handle)
{
    if (handle.value)
        remove_one(&surfaces, handle);
}

void shim_remove_display(const void *display)
{
    struct shim_handle any = {display, 0};
    while (remove_one(&contexts, any) || remove_one(&surfaces, any))
        ;
}

typedef CAP_ARRAY(struct shim_resource *) resource_list;

/* Holds each. Asking the server takes too long to keep the lock meanwhile. */
static resource_list idle_x_drawables(void)
{
    resource_list idle = {0};
    take_lock();
    uint32_t count = 0;
    for (const struct shim_resource *surface = surfaces; surface; surface = surface->next)
        count++;
    if (count > 2 * surfaces_after_sweep && CAP_RESERVE(&idle, count)) {
        surfaces_after_sweep = count;
        for (struct shim_resource *surface = surfaces; surface; surface = surface->next)
            if (!surface->handle.display && surface->x_drawable && surface->references == 1) {
                surface->references++;
                idle.items[idle.count++] = surface;
            }
    }
    drop_lock();
    return idle;
}

void shim_sweep_x_drawables(bool (*exists)(void *display, uintptr_t drawable), void *display)
{
    resource_list idle = idle_x_drawables();
    for (uint32_t i = 0; i < idle.count; i++) {
        struct shim_resource *surface = idle.items[i];
        bool is_gone = !exists(display, surface->x_drawable);
        take_lock();
        struct shim_resource **link = link_to(&surfaces, surface->handle);
        /* Since we asked, another thread may have taken up a new drawable with the same ID. */
        if (is_gone && *link == surface && surface->references == 2) {
            *link = surface->next;
            surface->references--;
            surfaces_after_sweep -= surfaces_after_sweep > 0;
        }
        drop_lock();
        shim_release_resource(surface);
    }
    free(idle.items);
}
