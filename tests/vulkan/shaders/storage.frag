#version 450
layout(binding = 0, rgba8) uniform readonly image2D first;
layout(location = 0) out vec4 color;

void main()
{
    color = imageLoad(first, ivec2(gl_FragCoord.xy));
}
