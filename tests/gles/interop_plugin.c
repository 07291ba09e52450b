/* Imports OpenCL's call for sharing a texture, and needs no OpenCL as long as it is not run. */
void clCreateFromGLTexture(void);
__attribute__((visibility("default"))) void share_texture(void);

void share_texture(void)
{
    clCreateFromGLTexture();
}
