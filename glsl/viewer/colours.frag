#version 330 core
// A colorization, and the strokes that it comes from.

#include "viewer/frame.glsl"

uniform sampler2D strokes;
uniform bool recolours, isFlat; // the method's switches; with either, the photo keeps its colours

out vec4 pixel;

// As much of a colour as the solver is given.
vec3 asSolved(vec3 colour)
{
    return recolours || isFlat ? colour : vec3(dot(colour, vec3(0.299, 0.587, 0.114)));
}

vec4 strokeAt(vec2 offset)
{
    return texelFetch(strokes, texelAt(offset, textureSize(strokes, 0)), 0);
}

void main()
{
    vec4 original = photoHere();
    vec3 colour = asSolved(original.rgb);
    if (hasResult && isFlat) {
        vec4 filled = resultAt(vec2(0.0));
        colour = filled.rgb;
        if (gl_FragCoord.x >= divider)
            original.a = channels == 4 ? filled.a : 1.0;
    } else if (hasResult) {
        // Adding what the solver's texel lacks of the photo keeps a preview sharp.
        ivec2 texel = texelAt(vec2(0.0), textureSize(result, 0));
        vec3 coarse = asSolved(textureLod(photo, (vec2(texel) + 0.5) / resultScale, 0.0).rgb);
        colour += texelFetch(result, texel, 0).rgb - coarse;
    }
    if (look != COLORIZED) {
        // A rim shows a stroke against the very colour that it spreads.
        vec4 stroke = strokeAt(vec2(0.0));
        float rim = max(strokeAt(vec2(unit)).a, strokeAt(vec2(-unit)).a);
        colour = mix(mix(colour, vec3(1.0), 0.6 * rim), stroke.rgb, stroke.a);
        original.a = max(original.a, stroke.a); // line art may be on transparency
    }
    pixel = compose(original, clamp(colour, 0.0, 1.0));
}
