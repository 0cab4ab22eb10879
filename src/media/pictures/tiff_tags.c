#include "media/pictures/tiff_tags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "media/pictures/tiff_description.h"

/* A tag that libtiff may not know. A program can have taught it, as GDAL does, in its own way. */
typedef struct foreign_tag {
    uint32_t number;
    TIFFDataType type;
} foreign_tag;

static const foreign_tag NODATA = {42113, TIFF_ASCII};
static const foreign_tag GDAL_METADATA = {42112, TIFF_ASCII};
static const foreign_tag geo_tags[QD_GEO_TAGS] = {
    [QD_GEO_SCALE] = {33550, TIFF_DOUBLE},      [QD_GEO_TIEPOINTS] = {33922, TIFF_DOUBLE},
    [QD_GEO_TRANSFORM] = {34264, TIFF_DOUBLE},  [QD_GEO_KEYS] = {34735, TIFF_SHORT},
    [QD_GEO_DOUBLES] = {34736, TIFF_DOUBLE},    [QD_GEO_TEXT] = {34737, TIFF_ASCII},
    [QD_GEO_POLYNOMIALS] = {50844, TIFF_DOUBLE}};

/* The values are libtiff's. Empty if the page has none. */
static qd_bytes get_tag(TIFF *tiff, foreign_tag tag)
{
    const TIFFField *field = TIFFFindField(tiff, tag.number, tag.type);
    char *values = NULL;
    uint32_t count = 0;
    uint16_t short_count = 0;
    if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag.number, &count, &values);
    else if (field && TIFFFieldPassCount(field))
        TIFFGetField(tiff, tag.number, &short_count, &values);
    else if (field && tag.type == TIFF_ASCII && TIFFGetField(tiff, tag.number, &values))
        count = (uint32_t)strlen(values) + 1;
    return (qd_bytes){values, (size_t)(count + short_count) * (size_t)TIFFDataWidth(tag.type)};
}

static void set_tag(TIFF *tiff, foreign_tag tag, qd_bytes values)
{
    const TIFFFieldInfo unknown = {
        tag.number, TIFF_VARIABLE2,         TIFF_VARIABLE2, tag.type, FIELD_CUSTOM,
        1,          tag.type != TIFF_ASCII, "GeoTIFF"};
    if (!TIFFFindField(tiff, tag.number, TIFF_ANY))
        TIFFMergeFieldInfo(tiff, &unknown, 1);
    const TIFFField *field = TIFFFindField(tiff, tag.number, tag.type);
    if (field && TIFFFieldPassCount(field))
        TIFFSetField(tiff, tag.number, (int)values.size / TIFFDataWidth(tag.type), values.data);
    else if (field && tag.type == TIFF_ASCII)
        TIFFSetField(tiff, tag.number, values.data);
}

static void read_resolution(TIFF *tiff, qd_resolution *resolution)
{
    float x = 0;
    float y = 0;
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    if (x > 0 && y > 0 && !resolution->unit_name[0])
        *resolution = (qd_resolution){x, y, (qd_unit)unit};
}

/* A pixel's sides on the map. */
static void measure_on_map(qd_metadata *metadata)
{
    const double *scale = (const double *)(void *)metadata->geo[QD_GEO_SCALE].data;
    const double *matrix = (const double *)(void *)metadata->geo[QD_GEO_TRANSFORM].data;
    for (int axis = 0; axis < 2; axis++) {
        if (metadata->geo[QD_GEO_SCALE].size >= sizeof(double[2]))
            metadata->sides[axis] = fabs(scale[axis]);
        else if (metadata->geo[QD_GEO_TRANSFORM].size >= sizeof(double[16]))
            metadata->sides[axis] = hypot(matrix[axis], matrix[4 + axis]);
    }
}

bool qd_tiff_read_tags(TIFF *tiff, qd_metadata *metadata)
{
    read_resolution(tiff, &metadata->resolution);
    qd_tiff_read_calibration(tiff, metadata);
    for (int i = 0; i < QD_GEO_TAGS; i++) {
        const qd_bytes values = get_tag(tiff, geo_tags[i]);
        if (values.size > 0 && !qd_bytes_set(&metadata->geo[i], values.data, values.size))
            return false;
    }
    measure_on_map(metadata);
    uint32_t size;
    const void *profile;
    return !TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) ||
           qd_bytes_set(&metadata->profile, profile, size);
}

bool qd_tiff_read_nodata(TIFF *tiff, double *value)
{
    char text[512] = "";
    const qd_bytes stored = get_tag(tiff, NODATA);
    if (stored.size == 0)
        return false;
    memcpy(text, stored.data, stored.size < sizeof text ? stored.size : sizeof text - 1);
    *value = qd_tiff_number(text);
    return true;
}

static bool holds(qd_bytes bytes, const char *text)
{
    return bytes.size > 0 && memmem(bytes.data, bytes.size, text, strlen(text));
}

bool qd_tiff_has_scale(TIFF *tiff)
{
    const qd_bytes xml = get_tag(tiff, GDAL_METADATA);
    return holds(xml, "role=\"scale\"") || holds(xml, "role=\"offset\"");
}

static void write_resolution(TIFF *tiff, const qd_resolution *resolution)
{
    char text[64];
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution->x);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution->y);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, resolution->unit);
    snprintf(text, sizeof text, "ImageJ=1.11a\nunit=%s\n", resolution->unit_name);
    if (resolution->unit_name[0])
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text);
}

void qd_tiff_write_tags(TIFF *tiff, const qd_metadata *metadata)
{
    if (metadata->resolution.x > 0)
        write_resolution(tiff, &metadata->resolution);
    if (metadata->profile.data)
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)metadata->profile.size,
                     metadata->profile.data);
    for (int i = 0; i < QD_GEO_TAGS; i++)
        if (metadata->geo[i].data)
            set_tag(tiff, geo_tags[i], metadata->geo[i]);
}

void qd_tiff_write_nodata(TIFF *tiff, double value)
{
    char text[32];
    const locale_t outer = qd_use_c_locale();
    snprintf(text, sizeof text, "%.17g", value);
    qd_restore_locale(outer);
    set_tag(tiff, NODATA, (qd_bytes){text, strlen(text) + 1});
}
