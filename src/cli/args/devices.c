#include "cli/args/devices.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/run/messages.h"

/* Moves past a device's name, if one is there. */
static bool take_device(const char **text, int *device)
{
    char *end = (char *)*text + strcspn(*text, ",");
    if (end - *text == 3 && strncmp(*text, "cpu", 3) == 0) {
        *device = THE_CPU;
    } else if (end - *text == 2 && strncmp(*text, "gl", 2) == 0) {
        *device = ANY_GL;
    } else if (strncmp(*text, "gl:", 3) == 0 && isdigit((unsigned char)(*text)[3])) {
        const long index = strtol(*text + 3, &end, 10);
        *device = (int)index;
        if (index > 9999)
            return false;
    } else {
        return false;
    }
    *text = end;
    return true;
}

static bool read_list(request *self, const char *text)
{
    do {
        if (self->device_count == MAX_DEVICES ||
            !take_device(&text, &self->devices[self->device_count++]))
            return false;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

static bool check_list(const request *self)
{
    const sharing most = self->command->sharing;
    bool has_cpu = false;
    for (int i = 0; i < self->device_count; i++)
        has_cpu |= self->devices[i] == THE_CPU;
    if (self->device_count > 1 && most == SHARES_NOTHING)
        say("%s takes one device; `quadrille batch` shares many files among several",
            self->command->name);
    else if (self->device_count > 1 && (has_cpu || self->device_count > 2) &&
             most == SHARES_CHANNELS)
        say("%s takes one device, or two OpenGL devices: one for each channel",
            self->command->name);
    else if (self->device_count > 1 && has_cpu && most != SHARES_FILES)
        say("only OpenGL devices can share a video; a batch can use the CPU beside them");
    else
        return true;
    return false;
}

bool read_devices(request *self)
{
    const char *given = self->common[COMMON_DEVICE];
    qd_context_params *first = &self->device;
    qd_context_defaults(first, sizeof *first);
    first->log = say_notice;
    if (!given || strcmp(given, "auto") == 0)
        return true;
    if (!read_list(self, given)) {
        say("--device must be auto, gl, gl:N or cpu%s, not '%s'",
            self->command->sharing ? ", or a list such as gl:0,gl:1" : "", given);
        return false;
    }
    first->device = self->devices[0] == THE_CPU ? QD_DEVICE_CPU : QD_DEVICE_GL;
    first->gl_index = qd_max(self->devices[0], ANY_GL);
    return check_list(self);
}
