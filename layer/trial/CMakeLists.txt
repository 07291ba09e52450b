target_sources(VkLayer_tilemeter PRIVATE
  fill_passes.c passes.c poison.c presents.c readbacks.c render_pass_copy.c render_passes.c
  rendering.c snapshot.c trial.c)
