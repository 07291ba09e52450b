/* The draws and vertices of a pass, and of each shader in it. Only for pass.c. */
#pragma once
#include "tools/analysis/pass.h"

void pass_work_add(struct pass *pass, struct cap_definition *work, const GPtrArray *programs);
void pass_work_reduce(struct pass *pass, const GPtrArray *programs);
