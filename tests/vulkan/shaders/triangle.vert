#version 450

void main()
{
    const vec2 corners[] = {{-0.9, -0.8}, {0.8, -0.6}, {-0.1, 0.9}};
    gl_Position = vec4(corners[gl_VertexIndex % 3], 0.5, 1);
}
