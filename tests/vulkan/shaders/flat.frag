#version 450
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(0.02, 0.01, 0.03, 1);
}
