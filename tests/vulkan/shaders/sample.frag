#version 450
layout(binding = 0) uniform sampler2D first;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(first, gl_FragCoord.xy / 64) / 2;
}
