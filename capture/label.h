/* Words for a pass, for the driver's labels and for reports. Pure functions, which run at every
 * pass's edge and so use neither the heap nor printf. */
#pragma once
#include "capture/pass.h"

enum { CAP_LABEL_SIZE = CAP_MAX_NAME + 160 };

enum cap_role {
    CAP_ROLE_RENDER,
    CAP_ROLE_FINAL,
    CAP_ROLE_DEPTH,
    CAP_ROLE_GBUFFER,
    CAP_ROLE_SCENE,
    CAP_ROLE_POST,
    CAP_ROLE_COMPUTE,
    CAP_ROLE_RAYTRACING,
    CAP_ROLE_COPY,
    CAP_ROLE_UPLOAD,
    CAP_ROLE_READBACK,
    CAP_ROLE_BLIT,
    CAP_ROLE_MIPMAP,
    CAP_ROLE_RESOLVE,
    CAP_ROLE_CLEAR,
    /* These depend on other passes, so only reports give them. */
    CAP_ROLE_SHADOW,
    CAP_ROLE_DEPTH_PREPASS,
    CAP_ROLE_DOWNSAMPLE,
};

/* The first attachment with this use, or NULL. */
const struct cap_attachment *cap_find_use(const struct cap_target *target, enum cap_use use);

enum cap_role cap_role_of(const struct cap_target *target);
const char *cap_role_name(enum cap_role role);

/* The app's name for the render pass, framebuffer or an attachment; or NULL. */
const char *cap_object_name(const struct cap_target *target);

/* How much of the app's text we keep: at most CAP_MAX_NAME bytes, ending on a whole character. */
size_t cap_name_size(const char *name);

/* The size and formats, such as "1920x1080 4x RGBA8+D24S8"; empty for compute. */
void cap_describe(const struct cap_target *target, char text[CAP_LABEL_SIZE]);

/* `name`, or the role if that is NULL, and then the description. */
void cap_title(const struct cap_target *target, const char *name, char text[CAP_LABEL_SIZE]);

/* The title, key and serial: "scene 640x360 RGBA8+D16 [r4k7qzm #3]". `label` may be NULL. */
void cap_driver_label(const struct cap_target *target, const char *label, uint32_t serial,
                      char text[CAP_LABEL_SIZE]);
