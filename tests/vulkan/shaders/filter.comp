#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D result;
layout(binding = 2) writeonly buffer Sums { vec4 sum; };
layout(binding = 3) readonly buffer Weights { vec4 weight; };

void main()
{
    vec4 value = textureLod(source, vec2(0.5), 0) * weight;
    imageStore(result, ivec2(0), value);
    sum = value;
}
