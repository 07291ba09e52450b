#version 450
#extension GL_GOOGLE_include_directive : require
#include "graph.glsl"
layout(location = 0) out vec4 results[2];

void main()
{
    results[0] = results[1] = color;
}
