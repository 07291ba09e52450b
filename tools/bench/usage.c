/* One pass over the instructions, which follows loaded words through casts, vectors and local
 * variables to the operations that consume them. It does not follow calls. */
#define SPV_ENABLE_UTILITY_CODE
#include <stdbool.h>

#include "tools/bench/usage.h"

/* The header has it inline only. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, BOUND_WORD = 3, COMPONENTS = 4, WORD_BYTES = 4 };

/* Offsets that stand for something else. */
#define UNKNOWN_OFFSET UINT32_MAX
#define CAST_TO_FLOAT (UINT32_MAX - 1)
#define COMPARED (UINT32_MAX - 2)

struct place {
    uint32_t variable, offset; /* nowhere if the variable is 0 */
};

struct node {
    const uint32_t *definition; /* of a type or constant */
    uint32_t type;
    struct place pointee;           /* for a pointer into a resource */
    struct place parts[COMPONENTS]; /* where a value's components were loaded from */
};

struct usage_map {
    GHashTable *marks; /* places */
};

struct tracer {
    const struct spirv_module *module;
    struct usage_map *map;
    struct node *nodes;
    uint32_t bound;
};

static uint64_t key_of(uint32_t variable, uint32_t offset)
{
    return (uint64_t)variable << 32 | offset;
}

static bool is_marked(const struct usage_map *map, uint32_t variable, uint32_t offset)
{
    return g_hash_table_contains(map->marks, &(uint64_t){key_of(variable, offset)});
}

static struct node *node_of(const struct tracer *tracer, uint32_t id)
{
    return &tracer->nodes[id < tracer->bound ? id : 0];
}

/* Marks the places that `id` came from; or if `as` is given, their whole variables. */
static void mark(struct tracer *tracer, uint32_t id, uint32_t as)
{
    for (unsigned i = 0; i < COMPONENTS; i++) {
        struct place place = node_of(tracer, id)->parts[i];
        if (place.variable) {
            uint64_t *key = g_new(uint64_t, 1);
            *key = key_of(place.variable, as ? as : place.offset);
            g_hash_table_add(tracer->map->marks, key);
        }
    }
}

/* Word `index` of the definition of `id`, if that has this opcode; or 0. */
static uint32_t operand(const struct tracer *tracer, uint32_t id, SpvOp opcode, uint32_t index)
{
    const uint32_t *words = node_of(tracer, id)->definition;
    return words && (words[0] & SpvOpCodeMask) == opcode && index < words[0] >> SpvWordCountShift
               ? words[index]
               : 0;
}

static uint32_t component_count(const struct tracer *tracer, uint32_t id)
{
    return MAX(operand(tracer, node_of(tracer, id)->type, SpvOpTypeVector, 3), 1);
}

static bool has_floats(const struct tracer *tracer, uint32_t type)
{
    uint32_t element = operand(tracer, type, SpvOpTypeVector, 2);
    return operand(tracer, element ? element : type, SpvOpTypeFloat, 2);
}

static void follow_chain(struct tracer *tracer, const uint32_t *words, uint32_t length)
{
    const struct node *base = node_of(tracer, words[3]);
    struct place place = base->pointee;
    uint32_t type = operand(tracer, base->type, SpvOpTypePointer, 3);
    for (uint32_t i = 4; i < length; i++) {
        mark(tracer, words[i], 0);
        uint32_t index = operand(tracer, words[i], SpvOpConstant, 3), inner, step;
        if ((inner = operand(tracer, type, SpvOpTypeStruct, 2 + index)))
            step = spvc_compiler_get_member_decoration(tracer->module->compiler, type, index,
                                                       SpvDecorationOffset);
        else if ((inner = operand(tracer, type, SpvOpTypeVector, 2)))
            step = index * WORD_BYTES;
        else if ((inner = operand(tracer, type, SpvOpTypeArray, 2) |
                          operand(tracer, type, SpvOpTypeRuntimeArray, 2)))
            step = index * module_decoration(tracer->module, type, SpvDecorationArrayStride);
        else
            step = 0;
        bool known =
            inner && place.offset != UNKNOWN_OFFSET && operand(tracer, words[i], SpvOpConstant, 1);
        place.offset = known ? place.offset + step : UNKNOWN_OFFSET;
        type = inner;
    }
    node_of(tracer, words[2])->pointee = place;
}

static void copy_parts(struct node *to, const struct node *from)
{
    for (unsigned i = 0; i < COMPONENTS; i++)
        to->parts[i] = from->parts[i];
}

static void follow_load(struct tracer *tracer, uint32_t result, const struct node *pointer)
{
    struct node *node = node_of(tracer, result);
    copy_parts(node, pointer);
    struct place place = pointer->pointee;
    for (uint32_t i = 0; place.variable && i < MIN(component_count(tracer, result), COMPONENTS);
         i++) {
        node->parts[i] = place;
        place.offset += place.offset == UNKNOWN_OFFSET ? 0 : WORD_BYTES;
    }
}

/* Of the operands' components, laid end to end. */
static struct place part_among(const struct tracer *tracer, const uint32_t *ids, uint32_t count,
                               uint32_t index)
{
    for (uint32_t i = 0; i < count; i++) {
        if (index < component_count(tracer, ids[i]))
            return index < COMPONENTS ? node_of(tracer, ids[i])->parts[index] : (struct place){0};
        index -= component_count(tracer, ids[i]);
    }
    return (struct place){0};
}

static bool takes_integers(SpvOp opcode)
{
    static const SpvOp ranges[][2] = {
        {SpvOpConvertSToF, SpvOpSConvert},
        {SpvOpSNegate, SpvOpSNegate},
        {SpvOpIAdd, SpvOpIAdd},
        {SpvOpISub, SpvOpISub},
        {SpvOpIMul, SpvOpIMul},
        {SpvOpUDiv, SpvOpSDiv},
        {SpvOpUMod, SpvOpSMod},
        {SpvOpIEqual, SpvOpSLessThanEqual},
        {SpvOpShiftRightLogical, SpvOpNot},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (opcode >= ranges[i][0] && opcode <= ranges[i][1])
            return true;
    return false;
}

/* An instruction with a type, a result and at least one operand. */
static void follow_value(struct tracer *tracer, SpvOp opcode, const uint32_t *words,
                         uint32_t length)
{
    struct node *node = node_of(tracer, words[2]), *first = node_of(tracer, words[3]);
    node->type = words[1];
    switch (opcode) {
    case SpvOpConstant:
        node->definition = words;
        break;
    case SpvOpVariable:
        if (module_decorates(tracer->module, words[2], SpvDecorationBinding) ||
            words[3] == SpvStorageClassPushConstant)
            node->pointee.variable = words[2];
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        follow_chain(tracer, words, length);
        break;
    case SpvOpLoad:
        follow_load(tracer, words[2], first);
        break;
    case SpvOpBitcast:
        if (has_floats(tracer, words[1]) && !has_floats(tracer, first->type))
            mark(tracer, words[3], CAST_TO_FLOAT);
        copy_parts(node, first);
        break;
    case SpvOpCopyObject:
        copy_parts(node, first);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpSampledImage:
        for (uint32_t i = 0; i < COMPONENTS; i++)
            node->parts[i] = part_among(tracer, words + 3, length - 3, i);
        break;
    case SpvOpCompositeExtract:
        if (length == 5)
            node->parts[0] = part_among(tracer, words + 3, 1, words[4]);
        break;
    case SpvOpVectorShuffle:
        for (uint32_t i = 0; i < COMPONENTS && 5 + i < length; i++)
            node->parts[i] = part_among(tracer, words + 3, 2, words[5 + i]);
        break;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
        mark(tracer, words[3], COMPARED);
        break;
    default:
        for (uint32_t i = 3; takes_integers(opcode) && i < length; i++)
            mark(tracer, words[i], 0);
    }
}

struct usage_map *usage_map_of(const struct spirv_module *module)
{
    const uint32_t *code = (uint32_t *)module->words->data;
    struct usage_map *map = g_new(struct usage_map, 1);
    map->marks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct node *nodes = g_new0(struct node, code[BOUND_WORD]);
    struct tracer tracer = {module, map, nodes, code[BOUND_WORD]};

    /* Opening the module has checked each instruction's length. */
    for (uint32_t at = HEADER_WORDS, length; at < module->words->len; at += length) {
        const uint32_t *words = code + at;
        SpvOp opcode = words[0] & SpvOpCodeMask;
        length = words[0] >> SpvWordCountShift;
        bool has_result, has_type;
        SpvHasResultAndType(opcode, &has_result, &has_type);
        if (opcode == SpvOpStore)
            copy_parts(node_of(&tracer, words[1]), node_of(&tracer, words[2]));
        else if (opcode == SpvOpSwitch)
            mark(&tracer, words[1], 0);
        else if (has_type && length > 3)
            follow_value(&tracer, opcode, words, length);
        else if (has_result && !has_type)
            node_of(&tracer, words[1])->definition = words;
    }
    g_free(nodes);
    return map;
}

void usage_map_free(struct usage_map *map)
{
    g_hash_table_unref(map->marks);
    g_free(map);
}

bool usage_is_integer(const struct usage_map *map, SpvId variable, uint32_t offset,
                      bool declared_integer)
{
    return is_marked(map, variable, offset) ||
           (declared_integer && !is_marked(map, variable, CAST_TO_FLOAT));
}

bool usage_compares(const struct usage_map *map, const struct module_variable *variable)
{
    return is_marked(map, variable->id, COMPARED) ||
           (spvc_type_get_basetype(variable->type) == SPVC_BASETYPE_SAMPLED_IMAGE &&
            spvc_type_get_image_is_depth(variable->type));
}
