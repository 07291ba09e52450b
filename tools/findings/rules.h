/* What the rules work with. A new rule is one function, one row in finding.c, and its page. */
#pragma once
#include "tools/analysis/stream.h"

struct judge {
    struct stream *stream;
    const char *rule; /* that is being applied */
    bool is_vulkan;
    /* What it is being applied to; `site` and `attachment` only for rules about attachments. */
    struct pass *pass;
    struct site *site;
    const struct cap_attachment *attachment;
};

/* Adds a finding without bytes about the judge's pass and attachment. Takes both texts. */
struct finding *add_finding(const struct judge *judge, char *message, char *fix);

/* The same about a shader, whose name starts the message. Takes `what`. */
void add_shader_finding(const struct judge *judge, const struct shader_work *in_pass, char *what,
                        const char *fix);

const struct cap_attachment *attachment_of(const struct site *site);

/* The destination of a transfer that has the same aspects as one of its sources, or the reverse. */
struct site *other_end(const struct site *site);

/* Such as `depth "shadow map" 1024x1024 D16`. For g_free(). */
char *describe_attachment(const struct site *site);

/* Such as `r4k7qzm.1 (post 640x360 RGBA8)`. For g_free(). */
char *describe_pass(const struct pass *pass);

/* Such as `sampled by r4k7qzm.1 (...) and presented`, leaving out `except`. For g_free(). */
char *describe_readers(const struct site *site, const struct pass *except);

/* Applies every rule to a stream whose passes are reduced. */
void find_all(struct stream *stream);

void find_unused_pass(struct judge *judge);
void find_separate_resolve(struct judge *judge);
void find_split_pass(struct judge *judge);
void find_msaa_writeback(struct judge *judge);
void find_dead_store(struct judge *judge);
void find_needless_load(struct judge *judge);

void find_write_stalls(struct judge *judge);
void find_few_visible_primitives(struct judge *judge);
void find_late_depth_rate(struct judge *judge);
void find_busiest_pipeline(struct judge *judge);

void find_subpass_candidate(struct judge *judge);
void find_subpass_after_resolve(struct judge *judge);
void find_transient_attachment(struct judge *judge);
void find_no_compression(struct judge *judge);
void find_late_depth(struct judge *judge);
void find_vertex_waits(struct judge *judge);
void find_no_mipmaps(struct judge *judge);
void find_costly_filtering(struct judge *judge);
void find_vertex_count(struct judge *judge);
void find_vertex_size(struct judge *judge);

void find_register_spills(struct judge *judge);
void find_highp_arithmetic(struct judge *judge);
