/* What the layer remembers of a device's non-dispatchable objects. Thread-safe. An object is
 * immutable once tracked, but for its name and what Vulkan has the app synchronize. */
#pragma once
#include "capture/map.h"
#include "capture/recording.h"

struct layer_device;

/* Handles are pointers on 64-bit targets and integers on 32-bit ones. */
#define LAYER_KEY(handle) ((uint64_t)(handle))

enum { LAYER_SET_MAPS = 64, LAYER_SET_SIZES = 9 /* with room for 1, 2, 4... descriptors */ };

enum layer_type {
    LAYER_IMAGE_PLACE, /* keyed by a hash of memory and offset */
    LAYER_IMAGE,
    LAYER_VIEW,
    LAYER_SWAPCHAIN,
    LAYER_RENDER_PASS,
    LAYER_FRAMEBUFFER,
    LAYER_COMMAND_POOL,
    LAYER_STATISTICS_POOL, /* the app's, if counters are wanted */
    LAYER_MODULE,
    LAYER_MODULE_IDENTIFIER,
    LAYER_SHADER_OBJECT,
    LAYER_PIPELINE,
    LAYER_PIPELINE_BINARY,
    LAYER_DEFERRED_PIPELINES,

    LAYER_SAMPLER,
    LAYER_STORAGE_BUFFER,
    LAYER_SET_LAYOUT,
    LAYER_DESCRIPTOR_POOL,
    LAYER_UPDATE_TEMPLATE,
    LAYER_TYPE_COUNT
};

/* The first member of every tracked structure, which is one allocation. */
struct layer_object {
    _Atomic(char *) name;                        /* the app's, or NULL */
    void (*finish)(struct layer_object *object); /* for what else it owns; may be NULL */
};

struct layer_objects {
    struct cap_map maps[LAYER_TYPE_COUNT];
    union {
        struct cap_map map;
        char cache_line[64];
    } sets[LAYER_SET_MAPS]; /* of descriptor sets, which their pools own: see layer_sets_near() */
    struct layer_descriptor_set *spare_sets[LAYER_SET_SIZES]; /* that destroyed pools have left */
    pthread_mutex_t names_lock; /* an image can be renamed while a view of it is being recorded */
    pthread_mutex_t lock;       /* for spare sets, and what is learnt late: places and handles */
    _Atomic bool any_named;
};

void layer_objects_init(struct layer_objects *objects);
void layer_objects_finish(struct layer_objects *objects);

/* Zeroed. NULL if memory ran out, which is reported. */
void *layer_object_new(struct layer_device *device, size_t size);
void layer_object_free(void *object);

/* Takes `object`, which may be NULL. */
void layer_track(struct layer_device *device, enum layer_type type, uint64_t key, void *object);

/* Call before the driver destroys the object: after that, another thread may get its handle. */
void layer_forget(struct layer_device *device, enum layer_type type, uint64_t key);

/* NULL if unknown. */
#define LAYER_FIND(device, type, handle) \
    cap_map_get(&(device)->objects.maps[type], LAYER_KEY(handle))

void layer_set_name(struct layer_device *device, enum layer_type type, uint64_t key,
                    const char *name);

/* Copies the object's name to the open pass, and returns it as cap_recording_name() does. */
uint16_t layer_record_name(struct layer_device *device, struct cap_recording *recording,
                           const struct layer_object *object);

/* The hook that forgets an object and forwards its destruction. */
#define LAYER_DESTROY_HOOK(command, Handle, type)                                      \
    VKAPI_ATTR void VKAPI_CALL layer_##command(VkDevice handle, Handle object,         \
                                               const VkAllocationCallbacks *allocator) \
    {                                                                                  \
        struct layer_device *device = layer_device_of(handle);                         \
        layer_forget(device, type, LAYER_KEY(object));                                 \
        device->next.command(handle, object, allocator);                               \
    }
