#include "tests/unit/synthetic.h"
#include "tools/analysis/gpu_estimate.h"

/* Whole tiles of either size, and a multiple of 100, so that percentages are exact. */
enum { SIDE = 320, PIXELS = SIDE * SIDE, BEST_PERCENT = 46 };

static const struct cap_format rgba16f = {"", "RGBA16F", 8, 0, CAP_ASPECT_COLOR, {1, 1, 1}};
static const struct cap_format rg11b10f = {"", "RG11B10F", 4, 0, CAP_ASPECT_COLOR, {1, 1, 1}};
static const struct cap_format unsized = {"", "?", 0, 0, CAP_ASPECT_COLOR, {1, 1, 1}};

struct trial {
    struct cap_target target;
    struct cap_attachment attachments[10];
    uint32_t image_traits[10];
};

/* One RGBA8 attachment, cleared and stored. */
static struct trial one_target(uint32_t width, uint32_t height)
{
    return (struct trial){.target.attachment_count = 1,
                          .attachments = {synthetic_color(1, width, height)}};
}

/* The same, after a subpass that writes `count` attachments which only it reads. */
static struct trial deferred(uint32_t count, const struct cap_format *format)
{
    struct trial trial = one_target(SIDE, SIDE);
    trial.target.traits = CAP_TRAIT_SUBPASSES;
    while (count--) {
        struct cap_attachment *added = &trial.attachments[trial.target.attachment_count++];
        *added = synthetic_color(2, SIDE, SIDE);
        added->format = format;
        added->store = CAP_STORE_DONT_CARE;
        added->memory = CAP_MEMORY_TRANSIENT;
        added->traits = CAP_READ_AS_INPUT;
    }
    return trial;
}

static struct gpu_estimate on(const char *gpu, struct trial trial)
{
    trial.target.attachments = trial.attachments;
    return gpu_estimate(gpu_profile_for(gpu), CAP_API_VULKAN, &trial.target, trial.image_traits);
}

static void device_names_choose_rows(void **state)
{
    (void)state;
    const char *const known[][2] = {
        {"Mali-G71", "mali-g71"},
        {"Mali-G710 MC10", "mali-g710"},
        {"Mali-G52 r1 (Panfrost)", "mali-g76"},
        {"Mali-G57 MC2", "mali-g78"},
        {"Mali-G715-Immortalis MC11", "mali-g710"},
        {"Immortalis-G925", "mali-g720"},
        {"Mali-G1-Ultra MC12", "mali-g720"},
        {"Turnip Adreno (TM) 650", "adreno"},
        {"PowerVR Rogue GE8320", "powervr"},
        {"PowerVR-256", "powervr-256"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const struct gpu_profile *gpu = gpu_profile_for(known[i][0]);
        require(gpu);
        assert_string_equal(gpu->name, known[i][1]);
    }
    const char *const unknown[] = {"",
                                   "Mali-T880",
                                   "Mali-G7",
                                   "NVIDIA G71",
                                   "Mali-G76, Adreno 650",
                                   "llvmpipe (LLVM 15.0.6, 256 bits)"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_null(gpu_profile_for(unknown[i]));
}

static void render_areas_grow_to_whole_tiles(void **state)
{
    (void)state;
    struct trial trial = one_target(2220, 1080);
    assert_int_equal(on("mali-g76", trial).bytes.tile_rounded, 139 * 68 * 16 * 16 * 4);
    assert_int_equal(on("mali-g710", trial).bytes.tile_rounded, 70 * 34 * 32 * 32 * 4);
    trial.target.operation = CAP_OP_CLEAR;
    assert_int_equal(on("mali-g76", trial).bytes.tile_rounded, 2220 * 1080 * 4);

    /* Two layers of 2x2 pixels, across the corner of four tiles. */
    trial = one_target(SIDE, SIDE);
    trial.attachments[0].area = (struct cap_rect){15, 15, 2, 2};
    trial.attachments[0].pixels = 2 * 2 * 2;
    assert_int_equal(on("mali-g76", trial).bytes.tile_rounded, 2 * 4 * 16 * 16 * 4);
}

static void compression_gives_a_range_where_it_can_apply(void **state)
{
    (void)state;
    const struct {
        const char *gpu;
        const struct cap_format *format;
        uint16_t samples;
        uint32_t traits, percent;
    } cases[] = {
        {"mali-g76", &rgba8, 1, CAP_IMAGE_SAMPLED, BEST_PERCENT},
        {"mali-g71", &rgba8, 1, 0, 100},
        {"mali-g76", &rgba8, 4, 0, 100},
        {"mali-g76", &rgba8, 1, CAP_IMAGE_STORAGE, 100},
        {"mali-g76", &rgba8, 1, CAP_IMAGE_MUTABLE_FORMAT, 100},
        {"mali-g76", &rgba8, 1, CAP_IMAGE_3D, 100},
        {"mali-g76", &rg11b10f, 1, 0, 100},
        {"mali-g78", &rg11b10f, 1, 0, BEST_PERCENT},
        {"mali-g78", &rgba16f, 1, 0, 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial = one_target(SIDE, SIDE);
        trial.attachments[0].format = cases[i].format;
        trial.attachments[0].samples = cases[i].samples;
        trial.image_traits[0] = cases[i].traits;
        struct gpu_bytes bytes = on(cases[i].gpu, trial).bytes;
        uint64_t plain = (uint64_t)PIXELS * cases[i].samples * cases[i].format->bytes;
        assert_int_equal(bytes.most, plain);
        assert_int_equal(bytes.least, plain * cases[i].percent / 100);
    }
}

static void subpasses_merge_while_colour_fits(void **state)
{
    (void)state;
    assert_null(on("mali-g71", deferred(3, &rgba8)).merge_blocker);
    struct trial trial = deferred(2, &rgba16f);
    struct gpu_estimate merged = on("mali-g76", trial), split = on("mali-g71", trial);
    assert_int_equal(merged.color_bits, 32 + 2 * 64);
    assert_int_equal(merged.bytes.unmerged, 0);
    assert_contains(split.merge_blocker, "does not fit");
    assert_int_equal(split.bytes.unmerged, 2 * PIXELS * 8 * 2);
    assert_int_equal(split.bytes.most, PIXELS * 4 + 2 * PIXELS * 8 * 2);

    /* What is stored anyway is only read back. */
    trial.attachments[1].store = CAP_STORE_MEMORY;
    assert_int_equal(on("mali-g71", trial).bytes.unmerged, PIXELS * 8 + PIXELS * 8 * 2);
}

static void depth_counts_towards_no_limit(void **state)
{
    (void)state;
    struct trial trial = deferred(8, &rgba8);
    assert_contains(on("mali-g76", trial).merge_blocker, "too many");
    trial.attachments[8].format = &d32s8;
    trial.attachments[8].use = CAP_USE_DEPTH_STENCIL;
    assert_null(on("mali-g76", trial).merge_blocker);

    trial.target.traits |= CAP_TRAIT_SUBPASS_DEPTHS_DIFFER;
    assert_int_equal(on("mali-g76", trial).bytes.unmerged, (7 + 1) * PIXELS * 4 * 2);
}

static void samples_must_match_but_for_resolves(void **state)
{
    (void)state;
    struct trial trial = deferred(1, &rgba8);
    trial.attachments[1].samples = 4;
    assert_contains(on("mali-g76", trial).merge_blocker, "sample counts");
    assert_int_equal(on("mali-g76", trial).bytes.unmerged, PIXELS * 4 * 4 * 2);
    trial.attachments[0].use = CAP_USE_RESOLVE;
    assert_null(on("mali-g76", trial).merge_blocker);
    assert_int_equal(on("mali-g76", trial).color_bits, 4 * 32);
    trial.target.traits |= CAP_TRAIT_SUBPASS_AFTER_RESOLVE;
    assert_contains(on("mali-g76", trial).merge_blocker, "resolve");
}

static void unknown_is_neither_zero_nor_borrowed(void **state)
{
    (void)state;
    struct trial trial = deferred(8, &rgba16f);
    struct gpu_estimate adreno = on("adreno", trial), powervr = on("powervr", trial);
    assert_memory_equal(&adreno.bytes, &GPU_BYTES_UNKNOWN, sizeof adreno.bytes);
    assert_null(powervr.merge_blocker);
    assert_int_equal(powervr.bytes.tile_rounded, PIXELS * 4);
    assert_int_equal(powervr.bytes.unmerged, CAP_UNKNOWN);
    assert_int_equal(powervr.bytes.least, CAP_UNKNOWN);

    assert_int_equal(on("mali-g76", deferred(1, &unsized)).bytes.unmerged, CAP_UNKNOWN);
    trial = deferred(0, &rgba8);
    trial.target.traits |= CAP_TRAIT_SUBPASS_DEPTHS_DIFFER;
    assert_int_equal(on("mali-g76", trial).bytes.unmerged, CAP_UNKNOWN);

    struct gpu_bytes sum = on("mali-g76", (struct trial){.target.operation = CAP_OP_COMPUTE}).bytes;
    gpu_bytes_add(&sum, &(struct gpu_bytes){1, 0, 1, 1});
    assert_memory_equal(&sum, &GPU_BYTES_UNKNOWN, sizeof sum);

    const struct cap_target in_gl = {0};
    assert_int_equal(
        gpu_estimate(gpu_profile_for("mali-g71"), CAP_API_GLES, &in_gl, NULL).bytes.least,
        CAP_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_names_choose_rows),
        cmocka_unit_test(render_areas_grow_to_whole_tiles),
        cmocka_unit_test(compression_gives_a_range_where_it_can_apply),
        cmocka_unit_test(subpasses_merge_while_colour_fits),
        cmocka_unit_test(depth_counts_towards_no_limit),
        cmocka_unit_test(samples_must_match_but_for_resolves),
        cmocka_unit_test(unknown_is_neither_zero_nor_borrowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
