/* The rules without bytes. Their budgets are Arm's. */
#include "tools/analysis/gpu_profiles.h"
#include "tools/findings/rules.h"
#include "tools/report/text.h"

#include <inttypes.h>

enum {
    LARGE_TEXTURE_TEXELS = 1024 * 1024,
    COMPRESSED_PIXEL_BYTES = 4, /* the most that any Mali is known to compress */
    VERTEX_BUDGET = 500000,     /* in a frame */
    VERTEX_SIZE_BUDGET = 32,
    MANY_VERTICES = 10000, /* for one shader in one pass */
};

void add_shader_finding(const struct judge *judge, const struct shader_work *in_pass, char *what,
                        const char *fix)
{
    g_autofree char *hash = text_hash(in_pass->shader->facts.hash);
    char *message = g_strdup_printf("Shader %.8s.%s %s.", hash,
                                    cap_stage_name(in_pass->shader->facts.stage), what);
    add_finding(judge, message, g_strdup(fix))->shader = in_pass->shader;
    g_free(what);
}

void find_subpass_candidate(struct judge *judge)
{
    const struct pass *pass = judge->pass;
    const struct pass *next = pass->index + 1 < judge->stream->passes->len
                                  ? judge->stream->passes->pdata[pass->index + 1]
                                  : NULL;
    if (!next || pass_kind(pass) != CAP_KIND_RENDER || pass_kind(next) != CAP_KIND_RENDER ||
        next->site_count == 0)
        return;
    const struct cap_attachment *output = attachment_of(next->sites);
    uint32_t count = 0;
    uint64_t bytes = 0;
    for (const struct site *site = pass->sites; site < pass->sites + pass->site_count; site++) {
        const struct cap_attachment *attachment = attachment_of(site);
        if (attachment->width == output->width && attachment->height == output->height &&
            attachment->samples == 1 && attachment->use != CAP_USE_RESOLVE &&
            !cap_attachment_traffic(attachment).unknown &&
            site_has_only_reader(site, (struct reader){next, READ_SAMPLED})) {
            count++;
            bytes += cap_attachment_traffic(attachment).store_bytes;
        }
    }
    /* A single image is as likely to be blurred as read in place. */
    if (count < 2)
        return;
    g_autofree char *reader = describe_pass(next);
    struct finding *finding = add_finding(
        judge,
        g_strdup_printf("%u attachments are stored only for the next pass, %s, to sample.", count,
                        reader),
        g_strdup_printf("If it reads them only at its own pixel, join the two, and read them %s.",
                        judge->is_vulkan
                            ? "as input attachments"
                            : "through EXT_shader_framebuffer_fetch or pixel local storage"));
    finding->related = next;
    finding->cost_bytes = stream_per_frame(judge->stream, pass, bytes);
}

void find_subpass_after_resolve(struct judge *judge)
{
    if (judge->pass->target->target.traits & CAP_TRAIT_SUBPASS_AFTER_RESOLVE)
        add_finding(judge,
                    g_strdup("A subpass follows one that resolves. Mali splits the pass there, and "
                             "moves the attachments through memory."),
                    g_strdup("Resolve only in the last subpass, or give the later subpasses a "
                             "render pass of their own."));
}

void find_transient_attachment(struct judge *judge)
{
    const struct site *site = judge->site;
    enum fate fate = site_fate(site, judge->attachment);
    if (!judge->is_vulkan || pass_kind(judge->pass) != CAP_KIND_RENDER || !site->first_on_image ||
        site->hidden || site->image_was_read || site->image_is_undecided ||
        site->image_traits & (CAP_IMAGE_TRANSIENT | CAP_IMAGE_PRESENTABLE) ||
        (fate != FATE_NOT_STORED && fate != FATE_DEAD))
        return;
    g_autofree char *attachment = describe_attachment(site);
    add_finding(
        judge,
        g_strdup_printf("Nothing ever reads the %s from memory, so it needs none.", attachment),
        g_strdup("Create it with VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT and attachment usage "
                 "only, in LAZILY_ALLOCATED memory."));
}

void find_no_compression(struct judge *judge)
{
    const struct site *site = judge->site;
    const struct cap_format *format = judge->attachment->format;
    uint32_t avoidable = CAP_IMAGE_MUTABLE_FORMAT | CAP_IMAGE_ALIAS | CAP_IMAGE_LINEAR |
                         (site->hidden ? 0 : CAP_IMAGE_STORAGE);
    const char *blocker = gpu_compression_blocker(site->image_traits & avoidable);
    bool could_compress =
        !site->image_was_storage && format->bytes + format->stencil_bytes <= COMPRESSED_PIXEL_BYTES;
    if (!judge->is_vulkan || !blocker || !could_compress ||
        pass_kind(judge->pass) != CAP_KIND_RENDER || !site->first_on_image ||
        judge->attachment->samples > 1 || site_fate(site, judge->attachment) != FATE_READ)
        return;
    g_autofree char *attachment = describe_attachment(site);
    add_finding(
        judge,
        g_strdup_printf("Mali does not compress the %s, because it has %s.", attachment, blocker),
        g_strdup("Unless it needs them, create it with optimal tiling, and without STORAGE usage "
                 "or the MUTABLE_FORMAT and ALIAS flags."));
}

/* Whether any draw had all of `wanted`. */
static bool drew_with(const struct shader_work *in_pass, uint32_t wanted)
{
    for (uint32_t state = 0; state < 32; state++)
        if ((in_pass->states >> state & 1) && (state & wanted) == wanted)
            return true;
    return false;
}

static bool updates_depth_with(const struct shader_work *in_pass, uint32_t also)
{
    return drew_with(in_pass, CAP_DEPTH_TEST | CAP_DEPTH_WRITE | also) ||
           drew_with(in_pass, CAP_STENCIL_TEST | also);
}

void find_late_depth(struct judge *judge)
{
    const struct cap_attachment *depth =
        cap_find_use(&judge->pass->target->target, CAP_USE_DEPTH_STENCIL);
    bool tests = false;
    for (guint i = 0; depth && i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        const struct reflection *code = in_pass->shader->facts.stage == CAP_STAGE_FRAGMENT
                                            ? shader_reflection(in_pass->shader)
                                            : NULL;
        tests |= drew_with(in_pass, CAP_DEPTH_TEST);
        if (!code || code->early_tests)
            continue;
        if (code->writes_depth && drew_with(in_pass, CAP_DEPTH_TEST))
            add_shader_finding(judge, in_pass,
                               g_strdup("writes depth, so it runs before the depth test"),
                               "Leave depth to the vertex shader, or draw these last.");
        else if (code->discards && updates_depth_with(in_pass, 0))
            add_shader_finding(judge, in_pass,
                               g_strdup("can discard, so depth is updated only after it has run"),
                               "Use a variant without discard where it is not needed, and draw the "
                               "rest after opaque geometry.");
        else if (updates_depth_with(in_pass, CAP_ALPHA_TO_COVERAGE))
            add_shader_finding(
                judge, in_pass,
                g_strdup("runs with alpha-to-coverage, so depth is updated only after it has run"),
                "Switch alpha-to-coverage off where it is not needed, and draw the rest after "
                "opaque geometry.");
    }
    if (tests && depth->load == CAP_LOAD_MEMORY) {
        struct finding *finding = add_finding(
            judge,
            g_strdup(
                "The pass starts from loaded depth, and its first tests on each tile can be late."),
            g_strdup("Draw it in the pass that wrote the depth, or start from a clear."));
        finding->attachment = (int)(depth - judge->pass->target->target.attachments);
    }
}

static bool may_read_what_passes_write(const struct shader_work *in_pass)
{
    const struct reflection *code = shader_reflection(in_pass->shader);
    if (!code || in_pass->reads_changing_image || in_pass->estimate.texture_bytes == CAP_UNKNOWN)
        return true;
    for (guint i = 0; i < code->resources->len; i++) {
        const struct resource *resource = &g_array_index(code->resources, struct resource, i);
        if (resource->used && resource->kind == RESOURCE_STORAGE_IMAGE)
            return true;
    }
    return false;
}

void find_vertex_waits(struct judge *judge)
{
    const struct pass *pass = judge->pass;
    bool needs_fragments = pass->has_unknown_shaders;
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        needs_fragments |= in_pass->shader->facts.stage != CAP_STAGE_FRAGMENT &&
                           may_read_what_passes_write(in_pass);
    }
    if (pass->target->target.traits & CAP_TRAIT_VERTEX_WAITS && pass->work.draws &&
        !needs_fragments)
        add_finding(judge,
                    g_strdup("A barrier or dependency makes its vertex work wait for earlier "
                             "fragment work, so the two cannot overlap."),
                    g_strdup("Unless vertices depend on that work, narrow dstStageMask to "
                             "FRAGMENT_SHADER or the attachment stages."));
}

void find_no_mipmaps(struct judge *judge)
{
    for (guint i = 0; i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        struct texture_use texture = in_pass->sampling.without_mipmaps;
        if ((uint64_t)texture.width * texture.height >= LARGE_TEXTURE_TEXELS)
            add_shader_finding(judge, in_pass,
                               g_strdup_printf("samples a %ux%u texture without mipmaps",
                                               texture.width, texture.height),
                               judge->is_vulkan
                                   ? "If it is ever drawn smaller, give it levels, and a sampler "
                                     "whose maxLod reaches them."
                                   : "If it is ever drawn smaller, call glGenerateMipmap, and use "
                                     "GL_LINEAR_MIPMAP_NEAREST.");
    }
}

void find_costly_filtering(struct judge *judge)
{
    for (guint i = 0; i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        struct texture_use anisotropic = in_pass->sampling.anisotropic,
                           trilinear = in_pass->sampling.trilinear;
        if (anisotropic.width)
            add_shader_finding(
                judge, in_pass,
                g_strdup_printf(
                    "filters a %ux%u texture anisotropically, which takes several samples for each",
                    anisotropic.width, anisotropic.height),
                judge->is_vulkan
                    ? "Lower maxAnisotropy as far as the image allows."
                    : "Lower GL_TEXTURE_MAX_ANISOTROPY_EXT as far as the image allows.");
        else if (trilinear.width)
            add_shader_finding(
                judge, in_pass,
                g_strdup_printf(
                    "filters a %ux%u texture trilinearly, which doubles its texture cycles",
                    trilinear.width, trilinear.height),
                judge->is_vulkan
                    ? "Where the steps between levels do not show, set mipmapMode = NEAREST."
                    : "Where the steps between levels do not show, use GL_LINEAR_MIPMAP_NEAREST.");
    }
}

void find_vertex_count(struct judge *judge)
{
    const struct stream *stream = judge->stream;
    if (stream->frame_vertices > VERTEX_BUDGET && judge->pass == stream->most_vertices)
        add_finding(judge,
                    g_strdup_printf("A typical frame draws at least %" PRIu64
                                    " vertices or indices, against a budget of %d vertices. This "
                                    "pass draws the most: %" PRIu64 ".",
                                    stream->frame_vertices, VERTEX_BUDGET, judge->pass->work.items),
                    g_strdup("Cull more on the CPU, and use simpler meshes at a distance."));
}

void find_vertex_size(struct judge *judge)
{
    for (guint i = 0; i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        uint64_t vertices = in_pass->work.items, bytes = in_pass->estimate.attribute_bytes;
        if (bytes != CAP_UNKNOWN && vertices >= MANY_VERTICES &&
            bytes / vertices > VERTEX_SIZE_BUDGET)
            add_shader_finding(
                judge, in_pass,
                g_strdup_printf("reads %" PRIu64 " bytes of attributes for each of %" PRIu64
                                " vertices, against a budget of %d",
                                bytes / vertices, vertices, VERTEX_SIZE_BUDGET),
                "Use 16-bit and packed formats for normals, colours and texture coordinates.");
    }
}
