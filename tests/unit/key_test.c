#include "capture/key.h"
#include "capture/label.h"
#include "tests/unit/synthetic.h"

#include <string.h>

static uint32_t key_of(struct cap_attachment attachment, const char *label, const char *image_name)
{
    attachment.name = image_name != NULL;
    struct cap_target target = {.attachment_count = 1,
                                .attachments = &attachment,
                                .text = image_name,
                                .text_size = attachment.name};
    return cap_key(&target, label);
}

static void images_operations_and_areas_are_not_in_the_key(void **state)
{
    (void)state;
    struct cap_attachment first = synthetic_color(1, 64, 32), other = synthetic_color(2, 64, 32);
    other.load = CAP_LOAD_MEMORY;
    other.store = CAP_STORE_DONT_CARE;
    other.pixels = other.area.width = 1;
    other.memory = CAP_MEMORY_TRANSIENT;
    assert_int_equal(key_of(first, NULL, NULL), key_of(other, NULL, NULL));
}

static void sizes_formats_samples_and_names_are(void **state)
{
    (void)state;
    struct cap_attachment plain = synthetic_color(1, 64, 32), depth = plain, multisampled = plain;
    depth.format = &d16;
    multisampled.samples = 4;
    const uint32_t keys[] = {
        key_of(plain, NULL, NULL),           key_of(synthetic_color(1, 32, 64), NULL, NULL),
        key_of(depth, NULL, NULL),           key_of(multisampled, NULL, NULL),
        key_of(plain, "pass A", NULL),       key_of(plain, "pass B", NULL),
        key_of(plain, NULL, "albedo"),       key_of(plain, NULL, "A buffer"),
        key_of(plain, NULL, "B buffer"),     key_of(plain, "facade", NULL),
        key_of(plain, "\xe5\xbd\xb1", NULL), key_of(plain, "\xe5\x85\x89", NULL),
    };
    for (size_t a = 0; a < COUNT_OF(keys); a++)
        for (size_t b = 0; b < a; b++)
            assert_int_not_equal(keys[a], keys[b]);
}

static void parts_of_names_that_change_each_frame_are_not(void **state)
{
    (void)state;
    struct cap_attachment color = synthetic_color(1, 64, 32);
    assert_int_equal(key_of(color, "Frame 9", NULL), key_of(color, "Frame 10", NULL));
    assert_int_equal(key_of(color, "node 0x7fab", NULL), key_of(color, "node 0xdead", NULL));
    assert_int_equal(key_of(color, "node 55d0a8c0", NULL), key_of(color, "node 55e1ff00", NULL));
    const char *const twins[][2] = {{"history[0]", "history[1]"},
                                    {"ping", "pong"},
                                    {"blurPing", "blurPong"},
                                    {"taaA", "taaB"},
                                    {"TAA_EVEN", "TAA_ODD"}};
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        assert_int_equal(key_of(color, NULL, twins[i][0]), key_of(color, NULL, twins[i][1]));
    assert_int_equal(key_of(color, "bloom", "pool red"), key_of(color, "bloom", "pool green"));
}

static void a_key_reads_as_its_kind_and_base_32(void **state)
{
    (void)state;
    char text[CAP_KEY_TEXT_SIZE];
    cap_key_text((uint32_t)CAP_KIND_TRANSFER << 30 | 31 << 25 | 18 << 5 | 10, text);
    assert_string_equal(text, "tz000ja");
}

static void a_long_label_keeps_whole_characters_and_its_suffix(void **state)
{
    (void)state;
    char name[2 * 200 + 1] = "", text[CAP_LABEL_SIZE];
    for (size_t i = 0; i < 200; i++) {
        name[2 * i] = '\xc3';
        name[2 * i + 1] = '\xa9';
    }
    assert_int_equal(cap_name_size(name), 254);

    struct cap_attachment attachments[64];
    for (size_t i = 0; i < COUNT_OF(attachments); i++)
        attachments[i] = synthetic_color(1, 64, 32);
    struct cap_target target = {.attachment_count = COUNT_OF(attachments),
                                .attachments = attachments};
    cap_driver_label(&target, name + 2 * 73, UINT32_MAX, text);
    assert_string_equal(strrchr(text, '['), "[r000000 #4294967295]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_operations_and_areas_are_not_in_the_key),
        cmocka_unit_test(sizes_formats_samples_and_names_are),
        cmocka_unit_test(parts_of_names_that_change_each_frame_are_not),
        cmocka_unit_test(a_key_reads_as_its_kind_and_base_32),
        cmocka_unit_test(a_long_label_keeps_whole_characters_and_its_suffix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
