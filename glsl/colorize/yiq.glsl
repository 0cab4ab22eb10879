// NTSC's YIQ, as src/methods/colorize/yiq.h has it.

const mat3 YIQ_TO_RGB = mat3(1.0, 1.0, 1.0,
                             0.95617069, -0.27268860, -1.10374408,
                             0.62143257, -0.64681324, 1.70062309);
