#version 450
layout(binding = 0) uniform Placement { vec2 offset; };

void main()
{
    // A few pixels, so that a software rasterizer has little to do.
    gl_Position = vec4(offset + 0.1 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1), 0.5, 1.0);
}
