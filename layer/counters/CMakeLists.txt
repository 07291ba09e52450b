target_sources(VkLayer_tilemeter PRIVATE
               counters.c gates.c hooks.c isolation.c ledger.c marks.c orphans.c performance.c
               survey.c)
