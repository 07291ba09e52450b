target_sources(VkLayer_tilemeter PRIVATE
               counters.c gates.c hooks.c isolation.c ledger.c marks.c performance.c survey.c)
