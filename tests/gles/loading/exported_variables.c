/* Some loaders keep their pointers in variables with the functions' own names. Exported from the
 * program, these win over the shim's functions of the same name. */
__attribute__((visibility("default"))) void *eglSwapBuffers, *eglMakeCurrent, *glDrawArrays;
