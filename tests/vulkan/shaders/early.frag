#version 450
layout(early_fragment_tests) in;
layout(location = 0) out vec4 color;

void main()
{
    if (gl_FragCoord.x > 20)
        discard;
    color = vec4(0.1);
}
