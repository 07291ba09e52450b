#version 450
#extension GL_GOOGLE_include_directive : require
#include "counter.glsl"
layout(location = 0) out vec4 color;

void main()
{
    atomicAdd(counter.value, 1);
    color = vec4(0.1);
}
