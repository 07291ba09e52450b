/* From a bind to the accesses of a submitted pass. Some of these apps break Vulkan's rules, so the
 * driver here does nothing. */
#include "layer/command_buffer.h"
#include "layer/images.h"
#include "tests/support/test.h"

#include <stdlib.h>

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): signatures are given */

/* Each is its own handle. A view's is also its image's number, and a buffer's is its size. */
enum { POOL = 1, SET = 1, IMAGES = 1, BUFFERS, LATE_BUFFERS, FIRST = 100, SECOND = 200 };
#define HANDLE(Type, key) \
    (((union {            \
         uint64_t number; \
         Type handle;     \
     }){key})             \
         .handle)

struct cap_map layer_devices = CAP_MAP_INIT, layer_command_buffers = CAP_MAP_INIT;

void layer_hide_reads(struct layer_device *device, struct layer_image *image,
                      enum cap_image_event how)
{
    fail();
}

void layer_link_stages(struct layer_command_buffer *buffer)
{
    fail();
}

static struct layer_device device;
static struct layer_command_buffer buffer;
static struct cap_recording queue;
static uint32_t gaps;
static void *dispatchable = &device;
#define DEVICE ((VkDevice)&dispatchable)
#define COMMANDS ((VkCommandBuffer)&dispatchable)

void count_gap(struct cap_stream *stream, const char *what) __asm__("__wrap_cap_stream_gap");
void count_gap(struct cap_stream *stream, const char *what)
{
    gaps++;
}

bool wants_all(const struct cap_stream *stream) __asm__("__wrap_cap_stream_wants_submit");
bool wants_all(const struct cap_stream *stream)
{
    return true;
}

#define DRIVER(Result, name, ...) static VKAPI_ATTR Result VKAPI_CALL name(__VA_ARGS__)
#define CREATOR(name, Type)                                                  \
    DRIVER(VkResult, name, VkDevice handle, const Type##CreateInfo *info,    \
           const VkAllocationCallbacks *allocator, __typeof__(Type) *object) \
    {                                                                        \
        return VK_SUCCESS;                                                   \
    }

CREATOR(create_pool, VkDescriptorPool)
CREATOR(create_layout, VkDescriptorSetLayout)
CREATOR(create_buffer, VkBuffer)

DRIVER(VkResult, allocate_sets, VkDevice handle, const VkDescriptorSetAllocateInfo *info,
       VkDescriptorSet *sets)
{
    return VK_SUCCESS;
}

DRIVER(void, update_sets, VkDevice handle, uint32_t write_count, const VkWriteDescriptorSet *writes,
       uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
}

DRIVER(void, bind_sets, VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
       uint32_t first, uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count,
       const uint32_t *offsets)
{
}

DRIVER(void, push_set, VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
       uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes)
{
}

static void make_layout(uint64_t key, VkDescriptorType type, VkDescriptorBindingFlags flags)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo chain = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = 1,
        .pBindingFlags = &flags};
    const VkDescriptorSetLayoutBinding binding = {.descriptorType = type, .descriptorCount = 1};
    const VkDescriptorSetLayoutCreateInfo info = {
        .pNext = &chain, .bindingCount = 1, .pBindings = &binding};
    layer_CreateDescriptorSetLayout(DEVICE, &info, NULL, &HANDLE(VkDescriptorSetLayout, key));
}

static int set_up(void **state)
{
    device = (struct layer_device){.next = {.CreateDescriptorPool = create_pool,
                                            .CreateDescriptorSetLayout = create_layout,
                                            .CreateBuffer = create_buffer,
                                            .AllocateDescriptorSets = allocate_sets,
                                            .UpdateDescriptorSets = update_sets,
                                            .CmdBindDescriptorSets = bind_sets,
                                            .CmdPushDescriptorSet = push_set}};
    buffer = (struct layer_command_buffer){.device = &device};
    queue = (struct cap_recording){0};
    gaps = 0;
    layer_objects_init(&device.objects);
    cap_map_add(&layer_devices, layer_dispatch_key(DEVICE), &device);
    cap_map_add(&layer_command_buffers, (uintptr_t)COMMANDS, &buffer);
    layer_CreateDescriptorPool(DEVICE, NULL, NULL, &HANDLE(VkDescriptorPool, POOL));
    make_layout(IMAGES, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 0);
    make_layout(BUFFERS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0);
    make_layout(LATE_BUFFERS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT);
    for (uint64_t key = FIRST; key <= SECOND; key += SECOND - FIRST) {
        struct layer_view *view = layer_object_new(&device, sizeof(*view));
        view->access.image = key;
        layer_track(&device, LAYER_VIEW, key, view);
        const VkBufferCreateInfo info = {.size = key, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
        layer_CreateBuffer(DEVICE, &info, NULL, &HANDLE(VkBuffer, key));
    }
    return 0;
}

static int tear_down(void **state)
{
    free(buffer.bindings[LAYER_GRAPHICS].pushed.items);
    cap_recording_finish(&buffer.recording);
    cap_recording_finish(&queue);
    layer_objects_finish(&device.objects);
    cap_map_remove(&layer_command_buffers, (uintptr_t)COMMANDS);
    cap_map_remove(&layer_devices, layer_dispatch_key(DEVICE));
    return 0;
}

static void allocate(uint64_t layout)
{
    const VkDescriptorSetAllocateInfo info = {.descriptorPool = HANDLE(VkDescriptorPool, POOL),
                                              .descriptorSetCount = 1,
                                              .pSetLayouts =
                                                  &HANDLE(VkDescriptorSetLayout, layout)};
    layer_AllocateDescriptorSets(DEVICE, &info, &HANDLE(VkDescriptorSet, SET));
}

#define WRITE(type, key)                                                               \
    (&(VkWriteDescriptorSet){                                                          \
        .dstSet = HANDLE(VkDescriptorSet, SET),                                        \
        .descriptorCount = 1,                                                          \
        .descriptorType = VK_DESCRIPTOR_TYPE_##type,                                   \
        .pImageInfo = &(VkDescriptorImageInfo){.imageView = HANDLE(VkImageView, key)}, \
        .pBufferInfo = &(VkDescriptorBufferInfo){HANDLE(VkBuffer, key), 0, VK_WHOLE_SIZE}})
#define UPDATE(type, key) layer_UpdateDescriptorSets(DEVICE, 1, WRITE(type, key), 0, NULL)

static void begin_pass(enum cap_operation operation)
{
    cap_recording_clear(&buffer.recording);
    cap_recording_begin(&buffer.recording, operation, 0);
}

static void end_pass(void)
{
    layer_tally_draws(&buffer);
    layer_empty_history(&buffer);
    cap_recording_end(&buffer.recording);
}

static void record(VkPipelineBindPoint point)
{
    bool draws = point == VK_PIPELINE_BIND_POINT_GRAPHICS;
    begin_pass(draws ? CAP_OP_RENDER : CAP_OP_COMPUTE);
    layer_CmdBindDescriptorSets(COMMANDS, point, VK_NULL_HANDLE, 0, 1,
                                &HANDLE(VkDescriptorSet, SET), 0, NULL);
    if (draws)
        buffer.recording.pending.draws++;
    else
        layer_note_bindings(&buffer, LAYER_COMPUTE, 0);
    end_pass();
}

/* Returns the image, or the buffer's size, that the pass has in this set; or 0. */
static uint64_t submit(uint32_t set)
{
    cap_recording_reuse(&queue, layer_expand_uses, &device);
    cap_recording_append(&queue, &buffer.recording);
    struct cap_range range = queue.passes.items[0].accesses;
    for (uint32_t i = 0; i < range.count; i++)
        if (queue.accesses.items[range.first + i].set == set)
            return queue.accesses.items[range.first + i].image;
    return 0;
}

/* "The submission will use the most recently set descriptors for this binding." */
static void a_late_buffer_is_read_at_every_submit(void **state)
{
    allocate(LATE_BUFFERS);
    record(VK_PIPELINE_BIND_POINT_COMPUTE);
    UPDATE(STORAGE_BUFFER, FIRST);
    assert_int_equal(submit(0), FIRST);
    UPDATE(STORAGE_BUFFER, SECOND);
    assert_int_equal(submit(0), SECOND);
    assert_int_equal(gaps, 0);
}

static void a_set_that_changes_before_the_submit_is_a_gap_and_spoils_no_later_pass(void **state)
{
    allocate(IMAGES);
    UPDATE(SAMPLED_IMAGE, FIRST);
    record(VK_PIPELINE_BIND_POINT_GRAPHICS);
    UPDATE(SAMPLED_IMAGE, SECOND);
    assert_int_equal(submit(0), SECOND);
    assert_int_equal(gaps, 1);

    UPDATE(SAMPLED_IMAGE, FIRST);
    record(VK_PIPELINE_BIND_POINT_GRAPHICS);
    assert_int_equal(submit(0), FIRST);
    assert_int_equal(gaps, 1);
}

static void a_set_that_goes_before_the_submit_is_a_gap(void **state)
{
    allocate(BUFFERS);
    UPDATE(STORAGE_BUFFER, FIRST);
    record(VK_PIPELINE_BIND_POINT_COMPUTE);
    layer_forget(&device, LAYER_DESCRIPTOR_POOL, POOL);
    assert_int_equal(submit(0), 0);
    assert_int_equal(gaps, 1);
}

/* An app may push for the next pipeline's layout before it binds that pipeline. */
static void a_push_to_another_set_leaves_earlier_draws_their_images(void **state)
{
    begin_pass(CAP_OP_RENDER);
    layer_CmdPushDescriptorSet(COMMANDS, VK_PIPELINE_BIND_POINT_GRAPHICS, VK_NULL_HANDLE, 0, 1,
                               WRITE(SAMPLED_IMAGE, FIRST));
    buffer.recording.pending.draws++;
    layer_CmdPushDescriptorSet(COMMANDS, VK_PIPELINE_BIND_POINT_GRAPHICS, VK_NULL_HANDLE, 1, 1,
                               WRITE(SAMPLED_IMAGE, SECOND));
    end_pass();
    assert_int_equal(submit(0), FIRST);
}

static uint64_t hash_with_programs(uint32_t first, uint32_t second)
{
    const struct layer_set_use uses[] = {{HANDLE(VkDescriptorSet, SET), {{first, 0}}},
                                         {HANDLE(VkDescriptorSet, SET), {{second, 0}}}};
    cap_recording_clear(&buffer.recording);
    buffer.recording.open = true;
    layer_note_uses(&buffer, LAYER_GRAPHICS, uses, CAP_COUNT(uses));
    return buffer.recording.access_hash;
}

/* A product is linear in each factor, so a weak hash fails here a few times in 100,000. */
static void programs_with_equal_sums_make_different_lists(void **state)
{
    allocate(IMAGES);
    struct layer_descriptor_set *set = layer_set_with_key(&device, SET);
    for (uint64_t image = 1; image <= 300000; image++) {
        set->image_hash = cap_access_hash(image, 0, 0);
        require(hash_with_programs(4, 7) != hash_with_programs(5, 6));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_late_buffer_is_read_at_every_submit),
        TEST(a_set_that_changes_before_the_submit_is_a_gap_and_spoils_no_later_pass),
        TEST(a_set_that_goes_before_the_submit_is_a_gap),
        TEST(a_push_to_another_set_leaves_earlier_draws_their_images),
        TEST(programs_with_equal_sums_make_different_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
