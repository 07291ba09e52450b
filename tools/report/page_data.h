/* What the HTML page is drawn from. tools/page/types.js describes it. */
#pragma once
#include "tools/report/report.h"

/* The JSON report, and what only the page needs. The capture must have timelines. */
json_t *page_data(const struct capture *capture, const struct report_options *options);
