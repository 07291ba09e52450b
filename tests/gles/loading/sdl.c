/* An ES context from SDL 2: over GLX, or over EGL with SDL_VIDEO_X11_FORCE_EGL=1. */
#include "tests/gles/loading/frames.h"

/* SDL's development package needs some forty others, so these stand in for its headers. */
enum { INIT_VIDEO = 0x20, WINDOW_OPENGL = 2, PROFILE_ES = 4 };
enum { RED_SIZE = 0, MAJOR_VERSION = 17, MINOR_VERSION = 18, PROFILE_MASK = 21 };
int SDL_Init(uint32_t flags);
int SDL_GL_SetAttribute(int attribute, int value);
void *SDL_CreateWindow(const char *title, int x, int y, int width, int height, uint32_t flags);
void *SDL_GL_CreateContext(void *window);
function SDL_GL_GetProcAddress(const char *name);
void SDL_GL_SwapWindow(void *window);
void SDL_GL_DeleteContext(void *context);
void SDL_Quit(void);

static void *sdl_window;

static void swap(void)
{
    SDL_GL_SwapWindow(sdl_window);
}

int main(void)
{
    require(SDL_Init(INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(RED_SIZE, 8);
    SDL_GL_SetAttribute(PROFILE_MASK, PROFILE_ES);
    SDL_GL_SetAttribute(MAJOR_VERSION, 2);
    SDL_GL_SetAttribute(MINOR_VERSION, 0);
    sdl_window = SDL_CreateWindow("tilemeter", 0, 0, WIDTH, HEIGHT, WINDOW_OPENGL);
    require(sdl_window);
    void *context = SDL_GL_CreateContext(sdl_window);
    require(context);
    draw_frames(SDL_GL_GetProcAddress, swap);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
