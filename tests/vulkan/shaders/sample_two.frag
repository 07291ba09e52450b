#version 450
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(first, gl_FragCoord.xy / 64) * texture(second, gl_FragCoord.xy / 64);
}
