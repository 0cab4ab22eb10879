// A line of `count` values, cut into equal parts. A value on a boundary is shared by its area.

// The first and the last value that the part touches.
ivec2 spanOfPart(int count, int part, int parts)
{
    return ivec2(part * count, (part + 1) * count - 1) / parts;
}

// The weight of a value in the part's mean.
float weightInPart(int value, int count, int part, int parts)
{
    return float(min((value + 1) * parts, (part + 1) * count) - max(value * parts, part * count)) / float(count);
}
