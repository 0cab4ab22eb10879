// Lays a result over the input. A pixel that paint() leaves alone keeps its values exactly.

#include "colorize/tally.glsl"
#include "common/image.glsl"

uniform vec2 inputLevels, levels; // what black and white are read as, and written as
uniform int rescales;             // whether those differ

out vec4 colour;

// Changes a colour of the 0-1 scale, or returns false.
bool paint(ivec2 pixel, inout vec4 rgba);

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    colour = imageAt(pixel);
    vec4 rgba = vec4((colour.rgb - inputLevels.x) / (inputLevels.y - inputLevels.x),
                     clamp(colour.a, 0.0, 1.0));
    bool changes = paint(pixel, rgba);
    if (changes || rescales != 0)
        colour = vec4(levels.x + (levels.y - levels.x) * rgba.rgb, rgba.a);
}
