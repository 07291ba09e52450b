#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out highp vec4 full;
layout(location = 1) out mediump vec4 halved;

void main()
{
    gl_Position = full = halved = position;
}
