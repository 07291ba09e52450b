#version 450
#extension GL_GOOGLE_include_directive : require
#include "graph.glsl"
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 results[2];

void main()
{
    vec3 texel = texelFetch(image, ivec2(gl_FragCoord) % textureSize(image, 0), 0).rgb;
    results[0] = results[1] = vec4((color.rgb + texel) / 2, color.a);
}
