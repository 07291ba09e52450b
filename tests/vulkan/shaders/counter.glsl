#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 4) buffer Counter { uint value; };
layout(push_constant) uniform Constants { Counter counter; };
