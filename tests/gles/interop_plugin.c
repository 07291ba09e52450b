/* Imports the OpenCL call that the build names, and needs no OpenCL as long as it is not run. */
void IMPORTED(void);

__attribute__((visibility("default"))) void use_opencl(void);
void use_opencl(void)
{
    IMPORTED();
}
