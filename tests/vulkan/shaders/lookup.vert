#version 450
layout(binding = 0) uniform sampler2D heights;

void main()
{
    gl_Position = textureLod(heights, vec2(gl_VertexIndex) / 4, 0);
}
