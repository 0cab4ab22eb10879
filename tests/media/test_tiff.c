/* Reading TIFF in its many layouts. */
#include <endian.h>
#include <math.h>
#include <string.h>
#include <tiffio.h>

#include "core/context.h"
#include "media/pictures/exif.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

static qd_image finish(TIFF *tiff, void *data, size_t size)
{
    end_tiff(tiff, data, size);
    return load_image("a.tif");
}

/* Tiles of 16x16 or strips of 16 rows; `plane` is -1 for all samples together. */
static void write_block(TIFF *tiff, const qd_image *image, int left, int top, int plane)
{
    uint16_t block[40 * 16 * 3] = {0};
    const int width = TIFFIsTiled(tiff) ? 16 : image->width;
    const int rows = qd_min(16, image->height - top);
    const int samples = plane < 0 ? 3 : 1;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < qd_min(width, image->width - left); x++)
            memcpy(&block[(y * width + x) * samples],
                   (uint16_t *)qd_image_row(image, top + y) + 3 * (left + x) + qd_max(plane, 0),
                   2 * (size_t)samples);
    const uint16_t sample = (uint16_t)qd_max(plane, 0);
    if (TIFFIsTiled(tiff))
        TIFFWriteTile(tiff, block, (uint32_t)left, (uint32_t)top, 0, sample);
    else
        TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, sample), block,
                              2 * rows * width * samples);
}

TEST(strips_tiles_planes_byte_orders_and_compressions_all_agree)
{
    static const char *const modes[] = {"wl", "wb", "w8"};
    static const int compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                                       COMPRESSION_ADOBE_DEFLATE};
    qd_image image = noise_image(37, 21, 3, QD_U16, &(qd_random){1});
    for (int i = 0; i < 48; i++) {
        const bool tiled = i & 4;
        const bool separate = i & 8;
        TIFF *tiff = begin_tiff(modes[i / 16], 37, 21, 3, 16, PHOTOMETRIC_RGB);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, compressions[i % 4]);
        if (i % 2 == 1)
            TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                     separate ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
        if (tiled)
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
        for (int plane = separate ? 0 : -1; plane < (separate ? 3 : 0); plane++)
            for (int top = 0; top < 21; top += 16)
                for (int left = 0; left < (tiled ? 37 : 1); left += 16)
                    write_block(tiff, &image, left, top, plane);
        qd_image loaded = finish(tiff, NULL, 0);
        assert_near(agreement(&image, &loaded), 1, 0);
        qd_image_free(&loaded);
    }
    qd_image_free(&image);
}

TEST(every_kind_of_sample_has_its_value)
{
    const struct {
        int bits, format;
        void *data;
        qd_sample sample;
        double first, second; /* where white is 1 */
    } kinds[] = {
        {1, SAMPLEFORMAT_UINT, (uint8_t[]){0x40}, QD_U8, 0, 1},
        {4, SAMPLEFORMAT_UINT, (uint8_t[]){0x3f}, QD_U8, 0.2, 1},
        {12, SAMPLEFORMAT_UINT, (uint8_t[]){0x33, 0x3f, 0xff}, QD_U16, 0x333 / 65535.0,
         4095 / 65535.0},
        {12, SAMPLEFORMAT_INT, (uint8_t[]){0xff, 0xf0, 0x02}, QD_U16, 32767 / 65535.0,
         32770 / 65535.0},
        {16, SAMPLEFORMAT_UINT, (uint16_t[]){1, 4095}, QD_U16, 1 / 65535.0, 4095 / 65535.0},
        {8, SAMPLEFORMAT_INT, (int8_t[]){-128, -77}, QD_U8, 0, 0.2},
        {16, SAMPLEFORMAT_INT, (int16_t[]){-1, 32767}, QD_U16, 32767 / 65535.0, 1},
        {32, SAMPLEFORMAT_INT, (int32_t[]){-70000, 3}, QD_F32, -70000, 3},
        {32, SAMPLEFORMAT_UINT, (uint32_t[]){1U << 31, 3}, QD_F32, 0x1p31, 3},
        {64, SAMPLEFORMAT_INT, (int64_t[]){-5, 3}, QD_F32, -5, 3},
        {16, SAMPLEFORMAT_IEEEFP, (uint16_t[]){0xc100, 0x0001}, QD_F32, -2.5, 0x1p-24},
        {32, SAMPLEFORMAT_IEEEFP, (float[]){-2.5F, 900}, QD_F32, -2.5, 900},
        {64, SAMPLEFORMAT_IEEEFP, (double[]){0.25, 900}, QD_F32, 0.25, 900},
    };
    for (int i = 0; i < QD_COUNT(kinds); i++) {
        TIFF *tiff = begin_tiff("w", 2, 1, 1, kinds[i].bits, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, kinds[i].format);
        qd_image image = finish(tiff, kinds[i].data, (size_t)qd_divide_up(2 * kinds[i].bits, 8));
        assert_int_equal(image.sample, kinds[i].sample);
        assert_near(qd_image_get(&image, 0, 0, 0) / 255, kinds[i].first, 1e-9);
        assert_near(qd_image_get(&image, 1, 0, 0) / 255, kinds[i].second, 1e-9);
        qd_image_free(&image);
    }
}

static void expect(qd_image image, const char *bytes, size_t size)
{
    assert_int_equal(image.stride * (size_t)image.height, size);
    assert_memory_equal(image.data, bytes, size);
    qd_image_free(&image);
}

TEST(colour_models_become_plain_grey_or_rgb)
{
    expect(finish(begin_tiff("w", 1, 1, 1, 8, PHOTOMETRIC_MINISWHITE), (uint8_t[]){1}, 1), "\xfe",
           1);
    expect(finish(begin_tiff("w", 1, 1, 4, 8, PHOTOMETRIC_SEPARATED), (uint8_t[]){255, 0, 0, 0}, 4),
           "\0\xff\xff", 3);
    TIFF *tiff = begin_tiff("w", 1, 1, 2, 8, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_ASSOCALPHA});
    expect(finish(tiff, (uint8_t[]){1, 51}, 2), "\5\63", 2);

    tiff = begin_tiff("w", 16, 16, 3, 8, PHOTOMETRIC_YCBCR);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    uint8_t orange[16 * 16 * 3];
    for (size_t i = 0; i < sizeof orange; i++)
        orange[i] = (uint8_t)(220 - 90 * (i % 3));
    qd_image image = finish(tiff, orange, sizeof orange);
    assert_near(worst_difference(&image, &(qd_image){16, 16, 3, QD_U8, 48, orange}), 0, 3);
    qd_image_free(&image);
}

TEST(orientation_holds_with_a_palette_too)
{
    static const char *const seen[] = {"0123", "1032", "3210", "2301",
                                       "0213", "2031", "3120", "1302"};
    uint16_t ramp[256];
    for (int i = 0; i < 256; i++)
        ramp[i] = (uint16_t)(257 * i);
    for (int i = 0; i < 16; i++) {
        TIFF *tiff =
            begin_tiff("w", 2, 2, 1, 8, i < 8 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_PALETTE);
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, i % 8 + 1);
        if (i >= 8)
            TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp, ramp, ramp);
        qd_image image = finish(tiff, (char[]){"0123"}, 4);
        for (int c = 0; c < 4; c++)
            assert_near(qd_image_get(&image, c % 2, c / 2, 0), seen[i % 8][c], 0);
        qd_image_free(&image);
    }
}

TEST(a_stack_gives_its_first_page_and_a_notice)
{
    for (uint8_t page = 1; page <= 2; page++) {
        TIFF *tiff = begin_tiff(page == 1 ? "w" : "a", 1, 1, 1, 8, PHOTOMETRIC_MINISBLACK);
        expect(finish(tiff, &page, 1), "\1", 1);
        char notice[256];
        qd_context *listener = listening_context(notice);
        qd_image image;
        assert_int_equal(qd_image_load(listener, "a.tif", &image), QD_OK);
        assert_string_equal(
            notice,
            page > 1 ? "a.tif: only the first page is read; segment reads all with --volume" : "");
        qd_image_free(&image);
        qd_context_destroy(listener);
    }
}

/* Returns the notice. */
static const char *load_with(const qd_load_params *params, qd_image *image)
{
    static char notice[256];
    qd_context *listener = listening_context(notice);
    assert_int_equal(qd_image_load_with(listener, "a.tif", params, image, NULL), QD_OK);
    qd_context_destroy(listener);
    return notice;
}

static void write_bands(char *samples, int extras, const uint16_t *kinds)
{
    TIFF *tiff = begin_tiff("w", 1, 1, (int)strlen(samples), 8, PHOTOMETRIC_RGB);
    if (extras > 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, extras, kinds);
    end_tiff(tiff, samples, strlen(samples));
}

TEST(an_extra_band_is_alpha_only_if_the_file_says_so)
{
    const uint16_t kinds[] = {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA};
    qd_image image;
    for (int extras = 0; extras <= 1; extras++) {
        write_bands((char[]){"rgbn"}, extras, kinds);
        assert_contains(load_with(NULL, &image), "only the red, green and blue channels");
        expect(image, "rgb", 3);
    }
    write_bands((char[]){"rgbn\xff"}, 2, kinds);
    assert_contains(load_with(NULL, &image), "only the red, green and blue channels");
    expect(image, "rgb\xff", 4);
}

TEST(alpha_that_is_no_cut_out_gets_a_notice_and_can_be_left_out)
{
    const uint16_t kind = EXTRASAMPLE_UNASSALPHA;
    qd_image image;
    write_bands((char[]){"rgb\x20"}, 1, &kind);
    assert_contains(load_with(NULL, &image), "--no-alpha");
    expect(image, "rgb\x20", 4);
    load_with(&(qd_load_params){sizeof(qd_load_params), .no_alpha = 1}, &image);
    expect(image, "rgb", 3);

    qd_image cutout = blank_image(30, 30, 4, QD_U8);
    for (int i = 0; i < 200; i++)
        qd_image_set(&cutout, i % 30, i / 30, 3, i % 30 == 0 ? 100 : 255);
    assert_ok(qd_image_save(context, "a.tif", &cutout));
    assert_string_equal(load_with(NULL, &image), "");
    qd_image_free(&image);
    qd_image_free(&cutout);
}

TEST(tiles_that_are_left_out_are_no_data_or_zero)
{
    for (int has_nodata = 0; has_nodata <= 1; has_nodata++) {
        TIFF *tiff = begin_tiff("w", 32, 16, 1, 32, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
        if (has_nodata)
            set_nodata_tag(tiff, "-9999");
        TIFFWriteTile(tiff, (float[16 * 16]){7}, 16, 0, 0, 0);
        qd_image image = finish(tiff, NULL, 0);
        const double absent = qd_stored_sample(&image, 15, 15, 0);
        assert_true(has_nodata ? isnan(absent) : absent == 0);
        assert_near(qd_stored_sample(&image, 16, 0, 0), 7, 0);
        qd_image_free(&image);
    }
}

TEST(a_palettes_no_data_is_an_entry_and_not_a_colour)
{
    uint16_t black[256] = {[2] = 65535};
    TIFF *tiff = begin_tiff("w", 3, 1, 1, 8, PHOTOMETRIC_PALETTE);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, black, black, black);
    set_nodata_tag(tiff, "1");
    expect(finish(tiff, (uint8_t[]){0, 1, 2}, 3), "\0\0\0\xff\0\0\0\0\xff\xff\xff\xff", 12);
}

TEST(a_preview_is_never_taken_for_the_picture)
{
    for (int is_raw = 0; is_raw <= 1; is_raw++) {
        TIFF *tiff = begin_tiff("w", 1, 1, 1, 8, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
        if (is_raw)
            TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0");
        end_tiff(tiff, (char[]){"p"}, 1);
        end_tiff(begin_tiff("a", 2, 1, 1, 8, PHOTOMETRIC_MINISBLACK), (char[]){"ab"}, 2);
        qd_image image;
        if (is_raw)
            assert_fails(qd_image_load(context, "a.tif", &image), QD_ERROR_FORMAT, "camera raw");
        else
            expect(load_image("a.tif"), "ab", 2);
    }
}

TEST(a_huge_size_is_refused_from_the_header)
{
    TIFF *tiff = begin_tiff("w", 40000, 40000, 1, 8, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFWriteRawStrip(tiff, 0, (char[4]){0}, 4);
    TIFFClose(tiff);
    qd_image image;
    assert_fails(qd_image_load(context, "a.tif", &image), QD_ERROR_ARGUMENT,
                 "40000x40000 is beyond");
}

typedef struct tag {
    uint16_t number, type;
    uint32_t count, value;
} tag;

/* What libtiff would not write: the page's directory, and another right after it. */
static void save_tags(const tag *page, uint16_t count, const tag *others, uint16_t other_count)
{
    FILE *file = fopen("a.tif", "wb");
    fwrite(BYTE_ORDER == BIG_ENDIAN ? "MM\0*\0\0\0\10" : "II*\0\10\0\0\0", 8, 1, file);
    for (int i = 0; i < 1 + (others != NULL); i++) {
        fwrite(i ? &other_count : &count, sizeof count, 1, file);
        fwrite(i ? others : page, sizeof(tag), i ? other_count : count, file);
        fwrite("\0\0\0", 4, 1, file);
    }
    fclose(file);
}

TEST(an_empty_profile_is_none)
{
    save_tags((tag[]){{256, 4, 1, 1},
                      {257, 4, 1, 1},
                      {258, 4, 1, 8},
                      {TIFFTAG_MAKE, TIFF_ASCII, 1}, /* or libtiff overlooks the profile */
                      {273, 4, 1, 8},
                      {279, 4, 1, 1},
                      {TIFFTAG_ICCPROFILE, TIFF_UNDEFINED}},
              7, NULL, 0);
    qd_image image;
    qd_metadata *metadata;
    assert_ok(qd_image_load_with(context, "a.tif", NULL, &image, &metadata));
    assert_null(metadata->profile.data);
    qd_metadata_destroy(metadata);
    qd_image_free(&image);
}

TEST(an_endless_exif_directory_is_left_out_with_a_notice)
{
    tag entries[600];
    for (int i = 0; i < QD_COUNT(entries); i++)
        entries[i] = (tag){(uint16_t)i, TIFF_UNDEFINED, 1000, 8};
    save_tags((tag[]){{256, 4, 1, 1},
                      {257, 4, 1, 1},
                      {258, 4, 1, 8},
                      {273, 4, 1, 8},
                      {279, 4, 1, 1},
                      {TIFFTAG_EXIFIFD, 4, 1, 14 + 6 * sizeof(tag)}},
              6, entries, QD_COUNT(entries));
    char notice[256] = "";
    qd_context *listener = listening_context(notice);
    qd_image image;
    assert_ok(qd_image_load(listener, "a.tif", &image));
    assert_contains(notice, "EXIF is damaged");
    qd_image_free(&image);
    qd_context_destroy(listener);
}

TEST(a_block_that_the_file_cannot_hold_is_not_decoded)
{
    TIFF *tiff = begin_tiff("w", 4000, 4000, 4, 8, PHOTOMETRIC_SEPARATED);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFWriteRawStrip(tiff, 0, (uint8_t[4]){0x80}, 4);
    TIFFClose(tiff);
    qd_image image;
    assert_fails(qd_image_load(context, "a.tif", &image), QD_ERROR_FORMAT, "cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_tiles_planes_byte_orders_and_compressions_all_agree),
        cmocka_unit_test(every_kind_of_sample_has_its_value),
        cmocka_unit_test(colour_models_become_plain_grey_or_rgb),
        cmocka_unit_test(orientation_holds_with_a_palette_too),
        cmocka_unit_test(a_stack_gives_its_first_page_and_a_notice),
        cmocka_unit_test(an_extra_band_is_alpha_only_if_the_file_says_so),
        cmocka_unit_test(alpha_that_is_no_cut_out_gets_a_notice_and_can_be_left_out),
        cmocka_unit_test(tiles_that_are_left_out_are_no_data_or_zero),
        cmocka_unit_test(a_palettes_no_data_is_an_entry_and_not_a_colour),
        cmocka_unit_test(a_preview_is_never_taken_for_the_picture),
        cmocka_unit_test(a_huge_size_is_refused_from_the_header),
        cmocka_unit_test(an_empty_profile_is_none),
        cmocka_unit_test(an_endless_exif_directory_is_left_out_with_a_notice),
        cmocka_unit_test(a_block_that_the_file_cannot_hold_is_not_decoded),
    };
    return RUN_TESTS(tests);
}
