/* One draw of a random frame graph. */
layout(push_constant) uniform Draw {
    vec4 color;
    float depth;
};
