// What every method's picture shader shares: the picture's place in the window, and the photo.

// As in src/viewer/mode.h.
const int COLOURS = 0, PHOTO = 1, LAYER = 2, FIELD = 3, CUTOUT = 4, DIMMED = 5, LINES = 6,
          COLORIZED = 7, STROKES = 8, DOUBT = 9, CUTOUT_HINTS = 10, CLASS_MEANS = 11,
          CLASS_HUES = 12, OUTLINES = 13;

uniform sampler2D photo, result;
uniform vec4 picture;    // its left, top, width and height, in the window's pixels
uniform float windowTop; // in gl_FragCoord's terms
uniform float unit;      // pixels in a layout unit
uniform float divider;   // left of this, the photo shows in place of the result
uniform vec2 range;      // the values that are shown as black and as white
uniform bool hasResult;   // not before the first iteration
uniform vec2 resultScale; // the result's texels across the picture; the edge may cut the last
uniform int channels;     // of the result
uniform int look;

// Where a point near this fragment is in the picture, from 0 to 1.
vec2 placeAt(vec2 offset)
{
    return (vec2(gl_FragCoord.x, windowTop - gl_FragCoord.y) + offset - picture.xy) / picture.zw;
}

ivec2 texelAt(vec2 offset, ivec2 size)
{
    return clamp(ivec2(placeAt(offset) * resultScale), ivec2(0), size - 1);
}

// Zeros if there is no result.
vec4 resultAt(vec2 offset)
{
    return hasResult ? texelFetch(result, texelAt(offset, textureSize(result, 0)), 0) : vec4(0.0);
}

vec3 stretch(vec3 colour)
{
    return clamp((colour - range.x) / (range.y - range.x), 0.0, 1.0);
}

vec4 photoHere()
{
    vec4 stored = texture(photo, placeAt(vec2(0.0)));
    return vec4(stretch(stored.rgb), stored.a);
}

vec3 chequerboard()
{
    ivec2 square = ivec2(gl_FragCoord.xy / (8.0 * unit));
    return vec3(((square.x + square.y) & 1) == 0 ? 0.22 : 0.3);
}

// The result or the photo, by the side of the divider, over the chequerboard where transparent.
vec4 compose(vec4 original, vec3 colour)
{
    vec3 shown = gl_FragCoord.x < divider ? original.rgb : colour;
    return vec4(mix(chequerboard(), shown, original.a), 1.0);
}
