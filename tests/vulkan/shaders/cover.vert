#version 450

/* Even triangles fill the top left half of the viewport. Odd ones lie wholly outside it. */
void main()
{
    const vec2 corners[] = {{-1, -1}, {1, -1}, {-1, 1}};
    gl_Position = vec4(corners[gl_VertexIndex % 3] + gl_VertexIndex / 3 % 2 * 4, 0.5, 1);
}
