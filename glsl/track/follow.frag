#version 330 core
// Lucas-Kanade for one point at one level. The window lies on whole pixels of the earlier frame, and
// its Gaussian weights are centred on the point. Pixels that do not fit count for less.

#include "common/near.glsl"

uniform sampler2D before, after;
uniform sampler2D points; // x, y, u and v, in the frame's pixels
uniform float scale;      // the size of this level's
uniform int count;        // of the points that are in use
uniform int radius, iterations;
uniform int margin; // of pixels that have no say

out vec4 moved;

float at(sampler2D plane, ivec2 pixel)
{
    return near(plane, pixel - here()).r;
}

// The later frame between two rows.
float between(ivec2 pixel, float share)
{
    return mix(at(after, pixel), at(after, pixel + ivec2(0, 1)), share);
}

// How much further the window should move. Each row slides along, and fetches only what is new.
vec2 correction(vec2 centre, vec2 shift)
{
    ivec2 corner = ivec2(floor(centre + 0.5)) - radius, whole = ivec2(floor(shift));
    vec2 part = fract(shift), side = vec2(0.0);
    vec3 matrix = vec3(1.0, 0.0, 1.0); // a little damping, for a window with no texture
    for (int y = 0; y <= 2 * radius; y++) {
        ivec2 pixel = corner + ivec2(0, y);
        vec2 earlier = vec2(at(before, pixel - ivec2(1, 0)), at(before, pixel));
        float later = between(pixel + whole, part.y);
        for (int x = 0; x <= 2 * radius; x++, pixel.x++) {
            float nextEarlier = at(before, pixel + ivec2(1, 0));
            float nextLater = between(pixel + whole + ivec2(1, 0), part.y);
            vec2 g = vec2(nextEarlier - earlier.x, at(before, pixel + ivec2(0, 1)) - at(before, pixel - ivec2(0, 1))) / 2.0;
            float e = mix(later, nextLater, part.x) - earlier.y;
            vec2 offset = (vec2(pixel) - centre) / float(radius);
            bool isInside = within(before, pixel, margin) && within(after, pixel + whole, margin) &&
                            within(after, pixel + whole + 1, margin);
            float weight = float(isInside) * exp(-2.0 * dot(offset, offset)) / (sqrt(1.0 + e * e / 9.0) * (1.0 + dot(g, g) / 100.0));
            matrix += weight * g.xxy * g.xyy;
            side += weight * g * e;
            earlier = vec2(earlier.y, nextEarlier);
            later = nextLater;
        }
    }
    return clamp((matrix.y * side.yx - matrix.zx * side) / (matrix.x * matrix.z - matrix.y * matrix.y), -2.0, 2.0);
}

void main()
{
    vec4 point = near(points, ivec2(0));
    vec2 shift = point.zw / scale;
    bool isUsed = here().y * textureSize(points, 0).x + here().x < count;
    for (int i = 0; isUsed && i < iterations; i++) {
        vec2 further = correction((point.xy + 0.5) / scale - 0.5, shift);
        shift += further;
        if (dot(further, further) < 1e-4)
            break;
    }
    moved = vec4(point.xy, shift * scale);
}
