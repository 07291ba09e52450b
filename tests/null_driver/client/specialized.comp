#version 450
layout(constant_id = 0) const float gain = 0.0;
layout(constant_id = 1) const bool enabled = false;
layout(constant_id = 2) const double precise_gain = 0.0;
layout(constant_id = 3) const int untouched = 7;
shared double result;

void main()
{
    result = enabled ? gain * precise_gain : untouched;
}
