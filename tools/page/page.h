/* The files of this folder, embedded at build time. Each ends with a NUL. */
#pragma once

/* page.html, whose {{names}} are to be filled in. */
extern const unsigned char page_markup[];

extern const unsigned char page_style[], page_script[];
