/* Finds what a stage's entry points can reach. SPIRV-Cross's own list of active variables follows
 * only the instructions that it knows to take pointers; this follows every mention of an ID. */
#include "tools/reflect/reflect_parts.h"

#include <spirv-tools/libspirv.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAX_BOUND = 0x3fffff /* SPIR-V's universal limit */ };

/* A function, or anything that is defined outside functions. */
struct node {
    uint32_t first_mention, mention_count;
    bool defined, discards, reached;
};

struct graph {
    enum cap_stage stage;
    uint32_t bound;
    struct node *nodes; /* by ID */
    GArray *mentions;   /* IDs, grouped by the node that mentions them */
    GArray *pending;    /* IDs that are reached, but not yet followed */
    GArray *variables;
    uint32_t function; /* that is being read; or 0 */
};

enum cap_stage spirv_stage(SpvExecutionModel model)
{
    static const struct {
        SpvExecutionModel model;
        enum cap_stage stage;
    } stages[] = {
        {SpvExecutionModelVertex, CAP_STAGE_VERTEX},
        {SpvExecutionModelTessellationControl, CAP_STAGE_TESS_CONTROL},
        {SpvExecutionModelTessellationEvaluation, CAP_STAGE_TESS_EVALUATION},
        {SpvExecutionModelGeometry, CAP_STAGE_GEOMETRY},
        {SpvExecutionModelFragment, CAP_STAGE_FRAGMENT},
        {SpvExecutionModelGLCompute, CAP_STAGE_COMPUTE},
        {SpvExecutionModelTaskNV, CAP_STAGE_TASK},
        {SpvExecutionModelTaskEXT, CAP_STAGE_TASK},
        {SpvExecutionModelMeshNV, CAP_STAGE_MESH},
        {SpvExecutionModelMeshEXT, CAP_STAGE_MESH},
        {SpvExecutionModelRayGenerationKHR, CAP_STAGE_RAY_GENERATION},
        {SpvExecutionModelIntersectionKHR, CAP_STAGE_INTERSECTION},
        {SpvExecutionModelAnyHitKHR, CAP_STAGE_ANY_HIT},
        {SpvExecutionModelClosestHitKHR, CAP_STAGE_CLOSEST_HIT},
        {SpvExecutionModelMissKHR, CAP_STAGE_MISS},
        {SpvExecutionModelCallableKHR, CAP_STAGE_CALLABLE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (stages[i].model == model)
            return stages[i].stage;
    return CAP_STAGE_COUNT;
}

static spv_result_t note_mentions(struct graph *graph, struct node *node,
                                  const spv_parsed_instruction_t *instruction)
{
    if (node->mention_count == 0)
        node->first_mention = graph->mentions->len;
    for (uint16_t i = 0; i < instruction->num_operands; i++) {
        if (instruction->operands[i].type != SPV_OPERAND_TYPE_ID)
            continue;
        uint32_t id = instruction->words[instruction->operands[i].offset];
        if (id >= graph->bound)
            return SPV_ERROR_INVALID_ID;
        g_array_append_val(graph->mentions, id);
        node->mention_count++;
    }
    return SPV_SUCCESS;
}

static spv_result_t note_instruction(void *data, const spv_parsed_instruction_t *instruction)
{
    struct graph *graph = data;
    const uint32_t *words = instruction->words;
    if (instruction->result_id >= graph->bound)
        return SPV_ERROR_INVALID_ID;
    graph->nodes[instruction->result_id].defined = true;

    switch (instruction->opcode) {
    case SpvOpEntryPoint:
        if (words[2] >= graph->bound)
            return SPV_ERROR_INVALID_ID;
        if (spirv_stage(words[1]) == graph->stage)
            g_array_append_val(graph->pending, words[2]);
        break;
    case SpvOpFunction:
        graph->function = instruction->result_id;
        break;
    case SpvOpFunctionEnd:
        graph->function = 0;
        break;
    case SpvOpVariable:
        if (!graph->function) {
            struct spirv_variable variable = {
                .id = instruction->result_id, .type = instruction->type_id, .storage = words[3]};
            g_array_append_val(graph->variables, variable);
        }
        break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
        graph->nodes[graph->function].discards = true;
        break;
    default:
        break;
    }
    uint32_t owner = graph->function ? graph->function : instruction->result_id;
    return owner ? note_mentions(graph, &graph->nodes[owner], instruction) : SPV_SUCCESS;
}

static void follow_mentions(struct graph *graph, struct spirv_scan *scan)
{
    for (guint i = 0; i < graph->pending->len; i++) {
        struct node *node = &graph->nodes[g_array_index(graph->pending, uint32_t, i)];
        if (node->reached)
            continue;
        node->reached = true;
        scan->discards |= node->discards;
        if (node->mention_count)
            g_array_append_vals(graph->pending,
                                &g_array_index(graph->mentions, uint32_t, node->first_mention),
                                node->mention_count);
    }
    for (guint i = 0; i < graph->variables->len; i++) {
        struct spirv_variable *variable =
            &g_array_index(graph->variables, struct spirv_variable, i);
        variable->used = graph->nodes[variable->id].reached;
    }
}

/* A module that was cut off between two functions still parses. */
static bool all_defined(const struct graph *graph, const GArray *ids)
{
    for (guint i = 0; i < ids->len; i++)
        if (!graph->nodes[g_array_index(ids, uint32_t, i)].defined)
            return false;
    return true;
}

bool spirv_scan(enum cap_stage stage, const uint32_t *words, size_t count, struct spirv_scan *scan,
                const char **why)
{
    if (count < HEADER_WORDS || words[0] != SpvMagicNumber || words[BOUND_WORD] > MAX_BOUND) {
        *why = "it is not SPIR-V";
        return false;
    }
    g_autofree struct node *nodes = g_new0(struct node, words[BOUND_WORD] + 1);
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(struct spirv_variable));
    struct graph graph = {.stage = stage,
                          .bound = words[BOUND_WORD],
                          .nodes = nodes,
                          .mentions = mentions,
                          .pending = pending,
                          .variables = variables};

    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t result =
        spvBinaryParse(context, &graph, words, count, NULL, note_instruction, NULL);
    spvContextDestroy(context);
    if (result != SPV_SUCCESS || !all_defined(&graph, pending) || !all_defined(&graph, mentions)) {
        *why = "its SPIR-V is malformed, or newer than this build's SPIRV-Tools";
        return false;
    }
    if (pending->len == 0) {
        *why = "it has no entry point for its stage";
        return false;
    }
    *scan = (struct spirv_scan){0};
    follow_mentions(&graph, scan);
    scan->variables = g_steal_pointer(&variables);
    return true;
}

/* Here because libspirv.h defines a variable, so that only one file can include it. */
char *spirv_disassemble(const uint32_t *words, size_t count, char **why)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    spvBinaryToText(context, words, count,
                    SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                    &text, &diagnostic);
    char *assembly = text ? g_strndup(text->str, text->length) : NULL;
    if (!assembly)
        *why = g_strdup(diagnostic ? diagnostic->error : "it is not SPIR-V");
    spvDiagnosticDestroy(diagnostic);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return assembly;
}
