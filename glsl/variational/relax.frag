#version 330 core
// Half a sweep of over-relaxation: the pixels of one colour of a chessboard, each solving for its
// two components at once. The target holds only those pixels.

const float STEP = 1.8;

uniform sampler2DArray system; // as linearise.frag has it
uniform sampler2D own, others; // the flows of this colour, and of the other
uniform ivec2 areHalved;       // for each of the two: 1 if it has one colour, and 0 if all pixels
uniform int colour;

out vec4 relaxed;

vec4 layer(ivec2 pixel, int index)
{
    return texelFetch(system, ivec3(max(pixel, 0), index), 0);
}

vec4 neighbour(ivec2 pixel)
{
    ivec2 kept = clamp(pixel, ivec2(0), textureSize(system, 0).xy - 1);
    return texelFetch(others, ivec2(kept.x >> areHalved.y, kept.y), 0);
}

void main()
{
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    pixel.x = min(2 * pixel.x + ((pixel.y + colour) & 1), textureSize(system, 0).x - 1);
    vec4 links = layer(pixel, 3);
    vec2 left = pixel.x > 0 ? layer(pixel - X, 3).xy : vec2(0.0);
    vec2 up = pixel.y > 0 ? layer(pixel - Y, 3).zw : vec2(0.0);
    vec4 pull = layer(pixel, 2) + (left.xyxy * neighbour(pixel - X) + links.xyxy * neighbour(pixel + X)) +
                (up.xyxy * neighbour(pixel - Y) + links.zwzw * neighbour(pixel + Y));
    vec4 diagonal = layer(pixel, 0) + ((up + links.zw) + (left + links.xy)).xyxy, corner = layer(pixel, 1);
    vec4 solved = (diagonal.zwxy * pull - corner * pull.zwxy) / (diagonal * diagonal.zwxy - corner * corner);
    vec4 before = texelFetch(own, ivec2(pixel.x >> areHalved.x, pixel.y), 0);
    relaxed = before + STEP * (solved - before);
}
