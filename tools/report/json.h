/* JSON values for figures that can be unknown, and for text that can be any bytes. */
#pragma once
#include "tools/analysis/capture.h"

#include <jansson.h>

/* NULL gives null. */
json_t *json_text(const char *text);

/* Also frees `text`. */
json_t *json_take_text(char *text);

json_t *json_figure(uint64_t value, bool known);

/* Sets the four byte fields. */
void json_set_traffic(json_t *object, const struct cap_traffic *traffic);

json_t *json_texts(const GPtrArray *texts);
json_t *json_findings(const GPtrArray *findings);

/* Its hash, stage, origin and file. */
json_t *json_shader(const struct capture *capture, const struct shader *shader);

/* To standard output. Takes `document`. */
void json_print(json_t *document);
