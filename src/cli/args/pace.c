#include "cli/args/pace.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/messages.h"
#include "media/video/video.h"

const option pace_options[PACE_OPTIONS] = {
    {"factor", OPTION_TEXT, "N", "make a video N times as slow; default 2, or 1 with --rate"},
    {"rate", OPTION_TEXT, "FPS", "frames a second, as 60 or 60000/1001; default the input's"}};

static const char *text_of(const request *asked, const option *wanted)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (asked->options[i] && strcmp(asked->command->options[i].name, wanted->name) == 0)
            return asked->options[i];
    return NULL;
}

static bool parse_rate(const char *text, double *rate)
{
    char *end;
    *rate = strtod(text, &end);
    if (*end == '/')
        *rate /= strtod(end + 1, &end);
    return !*end && *rate >= QD_LEAST_RATE && *rate <= QD_MOST_RATE;
}

bool parse_pace(const request *asked, pace *parsed)
{
    const char *factor = text_of(asked, &pace_options[0]);
    const char *rate = text_of(asked, &pace_options[1]);
    const char *rest = factor;
    *parsed = (pace){rate ? 1 : 2, .is_given = factor || rate};
    if (factor &&
        !(take_number(&rest, QD_MOST_SLOWDOWN, &parsed->factor) && !*rest && parsed->factor > 0))
        say("--factor must be a whole number from 1 to %d, not '%s'", QD_MOST_SLOWDOWN, factor);
    else if (rate && !parse_rate(rate, &parsed->rate))
        say("--rate must be a number from %g to %g, not '%s'", QD_LEAST_RATE, QD_MOST_RATE, rate);
    else
        return true;
    return false;
}
