#include "tests/bench/workloads.h"

#define VULKAN_40X125 .api = API_VULKAN, .passes = 40, .draws = 125
#define VULKAN_400X2 .api = API_VULKAN, .passes = 400, .draws = 2
#define GLES_40X125 .api = API_GLES, .passes = 40, .draws = 125
#define WITH(...) .arguments = STRINGS(__VA_ARGS__)

const struct workload workloads[] = {
    {"40x125", VULKAN_40X125},
    {"2-threads", VULKAN_40X125, WITH("--threads=2")},
    {"8-threads", VULKAN_40X125, WITH("--threads=8")},
    {"400x2", VULKAN_400X2},
    {"dynamic-40x125", VULKAN_40X125, WITH("--dynamic-rendering")},
    {"dynamic-400x2", VULKAN_400X2, WITH("--dynamic-rendering")},
    {"pipeline-per-draw", VULKAN_40X125, WITH("--pipeline-per-draw")},
    {"many-textures", VULKAN_40X125, WITH("--materials=1024", "--textures=4", "--sets=2"),
     .frames = 300},
    {"shuffled-textures", VULKAN_40X125, WITH("--materials=1024", "--shuffled"), .frames = 300},
    {"new-sets", VULKAN_40X125, WITH("--new-sets", "--textures=4"), .frames = 300},
    {"new-sets-8-threads", VULKAN_40X125, WITH("--new-sets", "--textures=4", "--threads=8"),
     .frames = 300},
    {"bindless", VULKAN_40X125, WITH("--materials=1024", "--bindless=64")},
    {"new-targets", VULKAN_40X125, WITH("--new-targets")},
    {"secondaries", VULKAN_40X125, WITH("--secondaries=50"), .frames = 300},
    {"new-pipelines", VULKAN_40X125, .frames = 200, .new_pipelines = 100},
    {"start-up", VULKAN_40X125, .recorded = RECORDS_START_UP},
    {"before-frames", VULKAN_40X125, .recorded = RECORDS_LAST_FRAME},
    {"after-frames", VULKAN_40X125, .recorded = RECORDS_FIRST_FRAME},

    {"counters-stats", VULKAN_40X125, .counters = "stats", .counter_source = "stats"},
    {"counters-driver", VULKAN_40X125, .counters = "Tile bytes,Ticks",
     .counter_source = "VK_KHR_performance_query"},
    {"counters-mali", VULKAN_40X125, .frames = 100, .counters = "mali"},
    {"counters-mali-isolated", VULKAN_40X125, WITH("--wait-idle"), .frames = 100,
     .counters = "mali", .counter_source = "mali", .isolated = true},
    {"streamline", VULKAN_40X125, .frames = 100, .recorded = RECORDS_TO_STREAMLINE},

    {"gles-40x125", GLES_40X125, .frames = 300},
    {"gles-program-per-draw", GLES_40X125, WITH("--pipeline-per-draw"), .frames = 300},
    {"gles-state-churn", GLES_40X125, WITH("--pipeline-per-draw", "--state-churn", "--textures=4"),
     .frames = 100},
    {"gles-new-targets", GLES_40X125, WITH("--new-targets"), .frames = 300},
    {"gles-uploads", .api = API_GLES, .passes = 5, .draws = 1000,
     WITH("--uploads", "--materials=1024"), .frames = 100},
    {"gles-counters-stats", GLES_40X125, .frames = 300, .counters = "stats",
     .counter_source = "stats"},
    {"gles-start-up", GLES_40X125, .recorded = RECORDS_START_UP},
    {"gles-before-frames", GLES_40X125, .frames = 300, .recorded = RECORDS_LAST_FRAME},
    {"gles-after-frames", GLES_40X125, .frames = 300, .recorded = RECORDS_FIRST_FRAME},
};
const size_t workload_count = COUNT_OF(workloads);
