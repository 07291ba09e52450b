#include "tools/compare/likeness.h"

#include "capture/hash.h"
#include "tools/report/words.h"

#include <string.h>

static uint64_t hash_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

static uint64_t hash_letters(const char *text)
{
    uint64_t hash = 1;
    for (; *text; text++)
        if (g_ascii_isalpha(*text) || (unsigned char)*text >= 0x80)
            hash = cap_hash_mix(hash, (unsigned char)*text);
    return hash;
}

static uint64_t hash_formats(const struct cap_target *target)
{
    uint64_t hash = 1;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *each = &target->attachments[i];
        if (each->use != CAP_USE_RESOLVE)
            hash = cap_hash_mix(cap_hash_mix(hash, each->use), hash_text(each->format->name));
    }
    return hash;
}

/* Only those of a typical execution: while an app loads, other work can have the same ID. */
static void note_shaders(struct likeness *likeness, const struct pass *pass)
{
    uint64_t most_draws = 0;
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        if (in_pass->work.draws == 0)
            continue;
        likeness->shaders += cap_hash_mix(1, in_pass->shader->key);
        /* Unrelated full-screen passes share their vertex shader. */
        if (in_pass->shader->facts.stage != CAP_STAGE_VERTEX && in_pass->work.draws > most_draws) {
            most_draws = in_pass->work.draws;
            likeness->main_shader = in_pass->shader->key;
        }
    }
}

/* An effect can turn the scene into a G-buffer, by adding the attachments that it needs. */
static enum cap_role role_alone(const struct pass *pass)
{
    enum cap_role role = target_facts_of(pass->target)->role;
    return role == CAP_ROLE_GBUFFER ? CAP_ROLE_SCENE : role;
}

struct likeness likeness_of(const struct pass *pass)
{
    g_autofree char *label = pass_app_label(pass);
    struct likeness likeness = {
        .id = hash_text(pass->id),
        .key = pass->target->target.key,
        .label = label ? hash_text(label) : 0,
        .name = label ? hash_letters(label) : 0,
        .formats = hash_formats(&pass->target->target),
        .draws = pass->work.draws,
        .bytes = cap_traffic_total(&pass->traffic),
        .kind = pass_kind(pass),
        .role = role_alone(pass),
    };
    note_shaders(&likeness, pass);
    return likeness;
}

static bool shared(uint64_t a, uint64_t b)
{
    return a && a == b;
}

static bool has_evidence(const struct likeness *a, const struct likeness *b, enum evidence needed)
{
    bool key = a->key == b->key, formats = a->formats == b->formats, role = a->role == b->role;
    bool shaders = shared(a->shaders, b->shaders) || shared(a->main_shader, b->main_shader);
    if (a->kind != b->kind || (a->kind == CAP_KIND_TRANSFER && !role))
        return false;
    if (shared(a->name, b->name))
        return true;
    /* Passes that the app names differently can be one that it renamed, but only at the last. */
    if (a->name && b->name && !key)
        return needed == EVIDENCE_WEAK && shaders && formats;
    if (shaders ? formats || role : !a->shaders && !b->shaders && formats)
        return true;
    /* Any two effects are "post", so that role alone says nothing. */
    return needed == EVIDENCE_WEAK && role && (formats || a->role != CAP_ROLE_POST);
}

uint32_t likeness_score(const struct likeness *a, const struct likeness *b, enum evidence needed)
{
    if (!has_evidence(a, b, needed))
        return 0;
    /* The key counts for little. When the resolution halves, each step of a bloom chain takes the
     * key of the next; matching every step must score more than matching all but one by key. */
    return 64 + 64 * shared(a->label, b->label) + 32 * shared(a->name, b->name) +
           32 * (a->shaders == b->shaders) + 16 * shared(a->main_shader, b->main_shader) +
           16 * (a->formats == b->formats) + 8 * (a->role == b->role) + 4 * (a->draws == b->draws) +
           4 * (a->key == b->key) + 2 * (a->bytes == b->bytes) + (a->id == b->id);
}

uint64_t likeness_without_size(const struct likeness *likeness)
{
    return cap_hash_mix(
        cap_hash_mix(cap_hash_mix(likeness->role + 1, likeness->label), likeness->formats),
        likeness->shaders);
}
