#include "media/pictures/tiff_description.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

static const char AXIS_LETTERS[] = "CZT";

double qd_tiff_number(const char *text)
{
    char *end;
    const locale_t outer = qd_use_c_locale();
    const double value = strtod(text, &end);
    qd_restore_locale(outer);
    return end > text ? value : NAN;
}

/* What follows `key` in the text, or "". */
static const char *after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

static const char *description_of(TIFF *tiff)
{
    const char *text = NULL;
    return TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) ? text : "";
}

static bool is_imagej(const char *text)
{
    return strstr(text, "ImageJ=") == text;
}

/* Of an attribute whose name has the axis's letter between two words. */
static const char *ome_attribute(const char *xml, const char *before, char axis, const char *rest)
{
    char key[32];
    const int length = snprintf(key, sizeof key, " %s%c%s=\"", before, axis, rest);
    const char *found = strstr(xml, key);
    return found ? found + length : "";
}

/* Lengths are in micrometres, unless the XML names another unit. That of x serves y too. */
static qd_resolution ome_resolution(const char *xml, char axis)
{
    const char *unit = ome_attribute(xml, "PhysicalSize", axis, "Unit");
    unit = *unit || axis == 'Z' ? unit : ome_attribute(xml, "PhysicalSize", 'X', "Unit");
    qd_resolution found = {1 / qd_tiff_number(ome_attribute(xml, "PhysicalSize", axis, "")), 0,
                           QD_UNIT_NONE, "micron"};
    if (*unit && *unit != '&' && !(*unit & 0x80))
        sscanf(unit, "%31[^\"]", found.unit_name);
    return found;
}

/* How many of the second's units the first's is; 1 if either is unknown. */
static double conversion(const qd_resolution *from, const qd_resolution *to)
{
    const double units = qd_pixels_per_metre(to, 1) / qd_pixels_per_metre(from, 1);
    return units > 0 && isfinite(units) ? units : 1;
}

static void read_ome_sides(const char *xml, qd_metadata *metadata)
{
    const qd_resolution across = ome_resolution(xml, 'X');
    double sides[3];
    for (int axis = 0; axis < 3; axis++) {
        const qd_resolution own = ome_resolution(xml, "XYZ"[axis]);
        sides[axis] = conversion(&own, &across) / own.x;
    }
    if (!(sides[0] > 0 && sides[1] > 0))
        return;
    metadata->resolution = across;
    metadata->resolution.y = 1 / sides[1];
    sides[2] = sides[2] > 0 ? sides[2] : sides[0];
    memcpy(metadata->sides, sides, sizeof sides);
}

/* ImageJ leaves out a spacing of 1. */
static void read_imagej_sides(const char *text, qd_metadata *metadata)
{
    qd_resolution *resolution = &metadata->resolution;
    const double spacing = fabs(qd_tiff_number(after(text, "\nspacing=")));
    if (resolution->unit == QD_UNIT_NONE)
        sscanf(after(text, "\nunit="), "%31[^\n]", resolution->unit_name);
    metadata->sides[0] = resolution->x > 0 ? 1 / resolution->x : 0;
    metadata->sides[1] = resolution->y > 0 ? 1 / resolution->y : 0;
    qd_resolution deep = {.unit = QD_UNIT_NONE};
    sscanf(after(text, "\nzunit="), "%31[^\n]", deep.unit_name);
    metadata->sides[2] = spacing > 0 ? spacing * conversion(&deep, resolution) : 0;
}

void qd_tiff_read_calibration(TIFF *tiff, qd_metadata *metadata)
{
    const char *text = description_of(tiff);
    if (is_imagej(text))
        read_imagej_sides(text, metadata);
    else if (strstr(text, "<OME"))
        read_ome_sides(text, metadata);
}

static int size_in(const char *text)
{
    const double size = qd_tiff_number(text);
    return size >= 1 ? (int)fmin(size, 1e9) : 1;
}

/* `order` has the axes' letters, from the one that changes with every page. */
static void set_steps(qd_page_axes *axes, const char *order)
{
    double step = 1;
    for (; *order && *order != '"'; order++) {
        const char *known = strchr(AXIS_LETTERS, *order);
        if (!known)
            continue;
        axes->steps[known - AXIS_LETTERS] = (int)fmin(step, 1e9);
        step *= axes->sizes[known - AXIS_LETTERS];
    }
}

/* tifffile gives an array's shape, and perhaps its axes. Its last sizes are those of a page. */
static qd_page_axes read_shape(const char *text, int page_sizes)
{
    enum { MOST = 8 };
    const char *names = after(text, "\"axes\": \"");
    int sizes[MOST];
    int count = 0;
    for (const char *next = after(text, "\"shape\": ["); count < MOST && *next && *next != ']';
         next += strspn(next, "0123456789"), next += strspn(next, ", "))
        sizes[count++] = size_in(next);
    page_sizes += count > page_sizes && sizes[count - 1] == 1;
    qd_page_axes axes = {{1, 1, 1}};
    char order[MOST + 1] = "";
    int long_axes = 0;
    for (int i = count - page_sizes - 1; i >= 0; i--) {
        const char *known =
            (int)strcspn(names, "\"") == count ? strchr(AXIS_LETTERS, names[i]) : NULL;
        long_axes += sizes[i] > 1;
        axes.are_unnamed |= sizes[i] > 1 && !known;
        if (known) {
            axes.sizes[known - AXIS_LETTERS] = sizes[i];
            order[strlen(order)] = *known;
        }
    }
    set_steps(&axes, order);
    return long_axes > 0 && !axes.are_unnamed ? axes : (qd_page_axes){.are_unnamed = long_axes > 1};
}

qd_page_axes qd_tiff_read_axes(TIFF *tiff)
{
    const char *text = description_of(tiff);
    uint16_t samples = 1;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    qd_page_axes axes = {0};
    if (is_imagej(text)) {
        axes =
            (qd_page_axes){{size_in(after(text, "\nchannels=")), size_in(after(text, "\nslices=")),
                            size_in(after(text, "\nframes="))}};
        if (axes.sizes[0] == 1 && axes.sizes[1] == 1 && axes.sizes[2] == 1)
            axes.sizes[QD_SLICE_AXIS] = size_in(after(text, "\nimages="));
        set_steps(&axes, AXIS_LETTERS);
    } else if (strstr(text, "<OME")) {
        for (int axis = 0; axis < QD_PAGE_AXES; axis++)
            axes.sizes[axis] = size_in(ome_attribute(text, "Size", AXIS_LETTERS[axis], ""));
        axes.sizes[QD_CHANNEL_AXIS] = qd_max(axes.sizes[QD_CHANNEL_AXIS] / qd_max(samples, 1), 1);
        const char *order = after(text, " DimensionOrder=\"");
        set_steps(&axes, *order ? order : AXIS_LETTERS);
    } else {
        axes = read_shape(text, 2 + (samples > 1));
    }
    return axes;
}

void qd_tiff_describe_stack(TIFF *tiff, int channels, int slices, const qd_metadata *metadata)
{
    const qd_resolution *resolution = &metadata->resolution;
    const char *unit = resolution->unit == QD_UNIT_CENTIMETRE ? "cm"
                       : resolution->unit == QD_UNIT_INCH     ? "inch"
                                                              : resolution->unit_name;
    char text[256];
    const locale_t outer = qd_use_c_locale();
    int used = snprintf(text, sizeof text, "ImageJ=1.11a\nimages=%d\nchannels=%d\nslices=%d\n%s",
                        channels * slices, channels, slices,
                        channels > 1 ? "hyperstack=true\nmode=grayscale\n" : "");
    if (resolution->x > 0 && metadata->sides[2] > 0)
        used += snprintf(text + used, 40, "spacing=%.12g\n", metadata->sides[2]);
    if (resolution->x > 0 && *unit)
        snprintf(text + used, 40, "unit=%.31s\n", unit);
    qd_restore_locale(outer);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text);
}
