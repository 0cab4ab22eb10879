#include "support/files.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>

#include "support/check.h"

void save_webp(const char *path, const qd_image *image)
{
    uint8_t *bytes;
    const size_t size = (image->channels == 4 ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB)(
        image->data, image->width, image->height, (int)image->stride, &bytes);
    write_file(path, bytes, size);
    WebPFree(bytes);
}

void save_tga(const char *path, const qd_image *image)
{
    assert_true(stbi_write_tga(path, image->width, image->height, image->channels, image->data));
}

#define PUT(file, text) fwrite(text, 1, sizeof(text) - 1, file)

void save_gif(const char *path, int frames)
{
    FILE *file = fopen(path, "wb");
    PUT(file, "GIF89a\1\0\1\0\x80\1\0\xff\0\0\0\0\xff");
    for (int i = 0; i < frames; i++)
        PUT(file, "!\xf9\4\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0");
    PUT(file, ";");
    fclose(file);
}

void add_orientation(const char *path, int orientation)
{
    size_t size;
    char *old = read_file(path, &size);
    const bool is_png = old[1] == 'P';
    const size_t head = is_png ? 33 : 2;
    FILE *file = fopen(path, "wb");
    fwrite(old, 1, head, file);
    if (is_png)
        PUT(file, "\0\0\0\32eXIf");
    else /* after an XMP segment, which has the same marker */
        PUT(file, "\xff\xe1\0\6http\xff\xe1\0\42Exif\0\0");
    PUT(file, "MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0");
    fputc(orientation, file);
    fwrite("\0\0\0\0\0\0\0\0\0\0", 1, is_png ? 10 : 6, file);
    fwrite(old + head, 1, size - head, file);
    fclose(file);
    free(old);
}

TIFF *begin_tiff(const char *mode, int width, int height, int samples, int bits, int photometric)
{
    TIFF *tiff = TIFFOpen("a.tif", mode);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    return tiff;
}

void set_nodata_tag(TIFF *tiff, const char *value)
{
    static const TIFFFieldInfo field = {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "NoData"};
    TIFFMergeFieldInfo(tiff, &field, 1);
    assert_true(TIFFSetField(tiff, field.field_tag, value));
}

void end_tiff(TIFF *tiff, void *data, size_t size)
{
    if (data)
        assert_true(TIFFWriteEncodedStrip(tiff, 0, data, (tmsize_t)size) > 0);
    TIFFClose(tiff);
}

void save_npy(const char *path, int version, const char *type, const char *rest, const void *data,
              size_t size)
{
    FILE *file = fopen(path, "wb");
    char header[128];
    const int length = snprintf(header, sizeof header, "{'descr': '%s', %s, }\n", type, rest);
    fprintf(file, "\x93NUMPY%c%c%c", version, 0, length);
    fwrite("\0\0", 1, version == 1 ? 1 : 3, file);
    fputs(header, file);
    fwrite(data, 1, size, file);
    fclose(file);
}

static void keep_notice(void *kept, const char *notice)
{
    snprintf(kept, 256, "%s", notice);
}

qd_context *listening_context(char notice[256])
{
    notice[0] = '\0';
    const qd_context_params params = {sizeof params, QD_DEVICE_CPU, -1, keep_notice, notice};
    qd_context *made;
    assert_int_equal(qd_context_create(&params, &made), QD_OK);
    return made;
}

void save_mutant(const char *path, qd_random *random)
{
    static const char likely[] = "\0\0\1\2\7\x7f\x80\xff"
                                 "0129-e.,\"";
    size_t size;
    char *bytes = read_file(path, &size);
    for (uint32_t left = 1 + qd_random_below(random, 3); left > 0; left--) {
        const uint32_t place = qd_random_below(random, (uint32_t)size);
        bytes[place] = likely[qd_random_below(random, sizeof likely - 1)];
    }
    write_file("mutant", bytes,
               qd_random_below(random, 8) ? size : qd_random_below(random, (uint32_t)size));
    free(bytes);
}
