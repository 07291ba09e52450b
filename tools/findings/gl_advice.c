#include "tools/findings/gl_advice.h"

#include "tools/report/reasons.h"

static bool is_color(const struct cap_attachment *attachment)
{
    return attachment->format->aspects & CAP_ASPECT_COLOR;
}

static bool is_of_surface(const struct site *site)
{
    return site && (site->image_traits & CAP_IMAGE_OF_SURFACE);
}

static enum cap_end ending_of(const struct pass *pass)
{
    return pass->target->target.ended_by;
}

static const char *ending_in_words(const struct pass *pass)
{
    return end_reason(&pass->target->target).words;
}

bool gl_may_invalidate(const struct site *site)
{
    return !site->was_partial || !(site->image_was_read || site->hidden);
}

/* The call with the attachment's enums, which differ for a surface. */
static char *invalidate_call(const struct site *site, uint32_t aspects)
{
    const struct cap_attachment *attachment = attachment_of(site);
    const char *suffix = is_of_surface(site) ? "" : "_ATTACHMENT";
    if (is_color(attachment))
        return *suffix ? g_strdup_printf("glInvalidateFramebuffer with GL_COLOR_ATTACHMENT%u",
                                         attachment->location)
                       : g_strdup("glInvalidateFramebuffer with GL_COLOR");
    if (aspects == BOTH_ASPECTS)
        return g_strdup_printf("glInvalidateFramebuffer with GL_DEPTH%s and GL_STENCIL%s", suffix,
                               suffix);
    return g_strdup_printf("glInvalidateFramebuffer with GL_%s%s",
                           aspects >> MAIN_ASPECT & 1 ? "DEPTH" : "STENCIL", suffix);
}

/* Drivers give an app that asks for GLES 2.0 a later context, so the capture cannot tell. */
static const char *older_call(const struct judge *judge)
{
    return judge->stream->process.api == CAP_API_GLES ? " In GLES 2.0, use glDiscardFramebufferEXT."
                                                      : "";
}

char *gl_drop_store_fix(const struct judge *judge, uint32_t aspects)
{
    g_autofree char *call = invalidate_call(judge->site, aspects);
    bool by_binding = ending_of(judge->pass) == CAP_END_FRAMEBUFFER;
    return g_strdup_printf(
        "Call %s after the pass's last %s, while its framebuffer is still bound%s%s.%s", call,
        judge->pass->work.draws ? "draw" : "clear", by_binding ? "" : " and before ",
        by_binding ? "" : ending_in_words(judge->pass), older_call(judge));
}

char *gl_dead_blit_fix(const struct judge *judge)
{
    const struct cap_attachment *attachment = judge->attachment;
    const struct site *from = other_end(judge->site);
    if (is_color(attachment) && from && !other_end(from))
        return g_strdup_printf(
            "Take GL_COLOR_ATTACHMENT%u out of the draw buffers for this glBlitFramebuffer.",
            attachment->location);
    bool main_part = store_of(attachment, MAIN_ASPECT) == CAP_STORE_MEMORY,
         stencil = store_of(attachment, STENCIL_ASPECT) == CAP_STORE_MEMORY;
    return g_strdup_printf("Take %s%s%s out of the mask of glBlitFramebuffer.",
                           !main_part             ? ""
                           : is_color(attachment) ? "GL_COLOR_BUFFER_BIT"
                                                  : "GL_DEPTH_BUFFER_BIT",
                           main_part && stencil ? " and " : "",
                           stencil ? "GL_STENCIL_BUFFER_BIT" : "");
}

struct finding *gl_add_needless_load(const struct judge *judge, uint32_t aspects,
                                     enum needless_load why)
{
    g_autofree char *attachment = describe_attachment(judge->site),
                    *call = invalidate_call(judge->site, aspects);
    char *message =
        why == LOAD_ONLY_CARRIED
            ? g_strdup_printf(
                  "The %s is loaded only to keep its %s, which nothing reads.", attachment,
                  carried_aspects(judge->attachment) >> MAIN_ASPECT & 1 ? "depth" : "stencil")
            : g_strdup_printf(
                  "The %s is loaded, and then cleared all over, after a draw or a partial clear.",
                  attachment);
    /* Moving the late clear would let the draws before it show. */
    char *fix =
        gl_may_invalidate(judge->site)
            ? g_strdup_printf("Call %s before the pass's first draw or clear.%s", call,
                              older_call(judge))
            : g_strdup("Start the pass with one more clear of it, without a scissor or mask.");
    return add_finding(judge, message, fix);
}

static bool is_only_resolved(const struct site *samples)
{
    return samples->reader_count &&
           site_has_only_reader(samples, (struct reader){samples->readers[0].pass, READ_RESOLVE});
}

static bool needs_load(const struct site *site)
{
    return site->aspects[MAIN_ASPECT].load_needed || site->aspects[STENCIL_ASPECT].load_needed;
}

/* Whether an attachment could do without its samples in memory. */
static bool fits_on_chip(const struct site *samples)
{
    const struct cap_attachment *attachment = attachment_of(samples);
    enum fate fate = site_fate(samples, attachment);
    if (needs_load(samples) || samples->hidden)
        return false;
    /* What an earlier pass left in an unused attachment would be gone as well. */
    if (fate == FATE_NOT_STORED)
        return !samples->image_was_read;
    if (fate == FATE_DEAD || !is_only_resolved(samples))
        return fate == FATE_DEAD;
    const struct pass *resolve = samples->readers[0].pass;
    for (const struct site *from = resolve->sites; from < resolve->sites + resolve->site_count;
         from++) {
        const struct site *to = from->source == samples ? other_end(from) : NULL;
        if (to)
            return is_color(attachment) || site_fate(to, attachment_of(to)) == FATE_DEAD;
    }
    return false;
}

/* The resolve that a swap adds, where the surface's last pass ended earlier. */
static bool is_of_swap(const struct site *site)
{
    return is_of_surface(site) && is_of_surface(other_end(site));
}

/* GL resolves on chip only by never storing the samples, of any attachment. NULL if it could. */
static char *why_forced(const struct site *site, bool linked)
{
    const struct site *source = site->source;
    if (!linked)
        return g_strdup("it does not copy what one pass of the frame drew to an image of the same "
                        "size and format");
    if (!site_has_only_reader(source, (struct reader){site->pass, READ_RESOLVE})) {
        g_autofree char *others = describe_readers(source, site->pass);
        return g_strdup_printf("the samples are also %s", others);
    }
    if (is_of_swap(site))
        return NULL;
    if (is_of_surface(site))
        return g_strdup("a surface resolves on chip only at its swap");
    if (!is_color(attachment_of(site)))
        return g_strdup("EXT_multisampled_render_to_texture discards depth and stencil instead of "
                        "resolving them");
    for (const struct site *other = source->pass->sites;
         other < source->pass->sites + source->pass->site_count; other++)
        if (!fits_on_chip(other)) {
            g_autofree char *attachment = describe_attachment(other);
            return g_strdup_printf("that pass %s the samples of its %s in memory",
                                   needs_load(other) ? "starts from" : "needs", attachment);
        }
    return NULL;
}

uint8_t gl_spent_samples(const struct site *site, bool linked)
{
    const struct site *source = site->source;
    if (!linked || !site->linked_at_first || is_of_surface(site) || !gl_may_invalidate(source) ||
        !site_has_only_reader(source, (struct reader){site->pass, READ_RESOLVE}))
        return 0;
    return (uint8_t)site->linked_aspects;
}

bool gl_note_forced_resolve(const struct judge *judge, bool linked)
{
    const struct site *site = judge->site;
    uint64_t bytes = cap_attachment_traffic(judge->attachment).load_bytes;
    g_autofree char *why = judge->pass->target->target.operation == CAP_OP_RESOLVE && bytes
                               ? why_forced(site, linked)
                               : NULL;
    if (!why)
        return false;
    g_autofree char *samples = describe_attachment(site),
                    *writer = linked ? describe_pass(site->source->pass) : NULL;
    struct finding *finding = add_finding(
        judge,
        g_strdup_printf(
            "This transfer reads back and resolves the %s%s%s. It cannot be done on chip: %s.",
            samples, writer ? " from " : "", writer ? writer : "", why),
        g_strdup("Keep it as things are. To lose it, draw all that needs the samples in one pass, "
                 "resolve only colour, "
                 "and attach the destination through glFramebufferTexture2DMultisampleEXT."));
    finding->related = linked ? site->source->pass : NULL;
    finding->cost_bytes = stream_per_frame(judge->stream, judge->pass, bytes);
    finding->dead_stores = gl_spent_samples(site, linked);
    return true;
}

char *gl_resolve_fix(const struct judge *judge, const char *caution)
{
    const struct pass *writer = judge->site->source->pass;
    if (is_of_swap(judge->site))
        return g_strdup_printf(
            "Let the swap end %s, which then resolves on chip. It is now ended by %s.", writer->id,
            ending_in_words(writer));
    if (is_of_surface(other_end(judge->site)))
        return g_strdup_printf("Give the window samples (EGL_SAMPLES) and draw %s to it, instead "
                               "of calling glBlitFramebuffer.%s",
                               writer->id, caution);
    return g_strdup_printf(
        "Render %s to the destination through glFramebufferTexture2DMultisampleEXT, instead of "
        "calling "
        "glBlitFramebuffer. Its other attachments then need glRenderbufferStorageMultisampleEXT.%s",
        writer->id, caution);
}

char *gl_describe_ending(const struct pass *pass)
{
    enum cap_end end = ending_of(pass);
    if (end == CAP_END_STATED || end == CAP_END_FRAMEBUFFER)
        return g_strdup("");
    return g_strdup_printf(" It is ended by %s%s.", ending_in_words(pass),
                           cap_end_depends_on_driver(end) ? ", on most drivers" : "");
}

static const char *way_around(enum cap_end end)
{
    switch (end) {
    case CAP_END_FLUSH:
        return "remove the glFlush between them, or move it after both";
    case CAP_END_FINISH:
        return "remove the glFinish between them, or move it after both";
    case CAP_END_FENCE:
        return "create the fence after both";
    case CAP_END_CONTEXT:
        return "keep the context and its surface current from the first to the second";
    case CAP_END_TIMER_QUERY:
        return "time the two together, with no timer query between them";
    case CAP_END_BARRIER:
        return "issue the barrier before both";
    default:
        return NULL;
    }
}

char *gl_split_fix(const struct judge *judge, const struct pass *earlier)
{
    enum link_kind link = judge->site->link;
    if (link == LINK_CLEAR)
        return g_strdup_printf(
            "Move the clear of this attachment from %s to the start of this pass.", earlier->id);
    const char *around = way_around(ending_of(earlier));
    GString *fix = g_string_new(NULL);
    g_string_printf(fix, "Join this pass to %s: %s", earlier->id, around ? around : "");
    if (link != LINK_NEIGHBOUR)
        g_string_append_printf(fix, "%smove the passes between them to %s both",
                               around ? ", and " : "", link == LINK_HOIST ? "before" : "after");
    else if (!around || earlier->site_count != judge->pass->site_count)
        g_string_append_printf(fix,
                               "%sdraw both into one framebuffer, with write masks and tests off "
                               "for the attachments that each now lacks",
                               around ? ", and " : "");
    g_string_append_c(fix, '.');
    return g_string_free(fix, FALSE);
}

bool gl_joined_pass_would_store(const struct judge *judge)
{
    const struct cap_attachment *written = attachment_of(judge->site->source);
    struct cap_attachment joined = *judge->attachment;
    joined.events |= store_of(written, MAIN_ASPECT) == CAP_STORE_MEMORY ? CAP_EVENT_DRAWN : 0;
    joined.stencil_events |=
        store_of(written, STENCIL_ASPECT) == CAP_STORE_MEMORY ? CAP_EVENT_DRAWN : 0;
    cap_infer_operations(&joined, ending_of(judge->pass));
    return cap_attachment_traffic(&joined).store_bytes >
           cap_attachment_traffic(judge->attachment).store_bytes;
}
