/* Compiles only if each hook is declared as desktop GL's headers declare it. The shim's own build
 * does the same with those of GLES and EGL. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#define SHIM_ONLY_GL
/* NOLINTBEGIN(readability-redundant-declaration,
 * readability-inconsistent-declaration-parameter-name) */
#define ENTRY_POINT(type, name, parameters, ...) type name parameters;
#include "gles-shim/entry_points.h"
/* NOLINTEND(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name)
 */
