#include "layer/objects.h"

#include "capture/label.h"
#include "layer/descriptors.h"

#include <stdlib.h>
#include <string.h>

void layer_objects_init(struct layer_objects *objects)
{
    for (size_t type = 0; type < LAYER_TYPE_COUNT; type++)
        cap_map_init(&objects->maps[type]);
    for (size_t i = 0; i < LAYER_SET_MAPS; i++)
        cap_map_init(&objects->sets[i].map);
    pthread_mutex_init(&objects->names_lock, NULL);
    pthread_mutex_init(&objects->lock, NULL);
}

void layer_objects_finish(struct layer_objects *objects)
{
    /* Backwards, because a swapchain forgets its images. */
    for (size_t type = LAYER_TYPE_COUNT; type-- > 0;)
        cap_map_finish(&objects->maps[type], layer_object_free);
    for (size_t i = 0; i < LAYER_SET_MAPS; i++)
        cap_map_finish(&objects->sets[i].map, NULL);
    layer_free_spare_sets(objects);
    pthread_mutex_destroy(&objects->names_lock);
    pthread_mutex_destroy(&objects->lock);
}

void *layer_object_new(struct layer_device *device, size_t size)
{
    void *object = calloc(1, size);
    if (!object)
        cap_stream_out_of_memory(device->stream);
    return object;
}

void layer_object_free(void *object)
{
    struct layer_object *base = object;
    if (!base)
        return;
    if (base->finish)
        base->finish(base);
    free(base->name);
    free(base);
}

void layer_track(struct layer_device *device, enum layer_type type, uint64_t key, void *object)
{
    if (!object)
        return;
    enum cap_map_result result = cap_map_add(&device->objects.maps[type], key, object);
    if (result != CAP_MAP_ADDED)
        layer_object_free(object);
    if (result == CAP_MAP_NO_MEMORY && key != 0)
        cap_stream_out_of_memory(device->stream);
}

void layer_forget(struct layer_device *device, enum layer_type type, uint64_t key)
{
    layer_object_free(cap_map_remove(&device->objects.maps[type], key));
}

void layer_set_name(struct layer_device *device, enum layer_type type, uint64_t key,
                    const char *name)
{
    struct layer_object *object = LAYER_FIND(device, type, key);
    if (!object)
        return;
    char *copy = name && *name ? strndup(name, cap_name_size(name)) : NULL;
    if (name && *name && !copy)
        cap_stream_out_of_memory(device->stream);
    pthread_mutex_lock(&device->objects.names_lock);
    device->objects.any_named = true;
    char *old = atomic_exchange(&object->name, copy);
    pthread_mutex_unlock(&device->objects.names_lock);
    free(old);
}

uint16_t layer_record_name(struct layer_device *device, struct cap_recording *recording,
                           const struct layer_object *object)
{
    if (!object || !object->name)
        return 0;
    pthread_mutex_lock(&device->objects.names_lock);
    uint16_t name = cap_recording_name(recording, object->name);
    pthread_mutex_unlock(&device->objects.names_lock);
    return name;
}
