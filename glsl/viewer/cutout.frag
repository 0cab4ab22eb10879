#version 330 core
// The object over a chequerboard or a colour. The result is its opacity alone, or has its colours
// too. With the hints, the strokes show, and so does what is removed, faintly, to paint on.

#include "viewer/frame.glsl"

const float REMOVED_OPACITY = 0.22, STROKE_OPACITY = 0.75;

uniform sampler2D strokes;
uniform vec4 backdrop; // transparent for the chequerboard

out vec4 pixel;

// With its colour multiplied by its opacity, so that it can be interpolated.
vec4 objectAt(ivec2 texel)
{
    vec4 stored = texelFetch(result, clamp(texel, ivec2(0), textureSize(result, 0) - 1), 0);
    vec4 own = channels == 1 ? vec4(0.0, 0.0, 0.0, stored.r) : channels == 2 ? stored.rrrg : stored;
    return vec4(stretch(own.rgb) * own.a, own.a);
}

vec4 objectHere()
{
    vec2 place = placeAt(vec2(0.0)) * resultScale - 0.5;
    ivec2 corner = ivec2(floor(place));
    vec2 share = fract(place);
    return mix(mix(objectAt(corner), objectAt(corner + ivec2(1, 0)), share.x),
               mix(objectAt(corner + ivec2(0, 1)), objectAt(corner + ivec2(1, 1)), share.x),
               share.y);
}

void main()
{
    vec4 original = photoHere();
    vec3 ground = mix(chequerboard(), backdrop.rgb, backdrop.a);
    if (look == CUTOUT_HINTS)
        ground = mix(ground, original.rgb, REMOVED_OPACITY * original.a);
    vec4 object = hasResult ? objectHere() : vec4(original.rgb, 1.0);
    // The photo is sharper than a preview, but only the result's edge is free of the old ground.
    vec3 front = original.rgb * object.a;
    if (hasResult && channels > 1)
        front = mix(object.rgb, front, smoothstep(0.9, 1.0, object.a));
    float visible = hasResult && channels > 1 ? 1.0 : original.a;
    vec3 colour = visible * front + (1.0 - visible * object.a) * ground;
    if (gl_FragCoord.x < divider)
        colour = compose(original, original.rgb).rgb;
    if (look == CUTOUT_HINTS) {
        vec4 stroke = texelFetch(strokes, texelAt(vec2(0.0), textureSize(strokes, 0)), 0);
        colour = mix(colour, stroke.rgb, STROKE_OPACITY * stroke.a);
    }
    pixel = vec4(colour, 1.0);
}
