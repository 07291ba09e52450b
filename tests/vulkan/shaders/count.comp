#version 460
#extension GL_GOOGLE_include_directive : require
#include "counter.glsl"
layout(local_size_x = 4) in;

void main()
{
    atomicAdd(counter.value, 1);
}
