/* What travels with a picture, from file to file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "media/pictures/exif.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

#define BLUR "quadrille filter --box 1 "

/* A maker, turned a quarter, with an exposure, a latitude's side and a thumbnail. */
static const char EXIF[] = "Exif\0\0MM\0*\0\0\0\10\0\4"
                           "\1\17\0\2\0\0\0\4Cam\0"
                           "\1\22\0\3\0\0\0\1\0\6\0\0"
                           "\x87\x69\0\4\0\0\0\1\0\0\0\76"
                           "\x88\x25\0\4\0\0\0\1\0\0\0\130"
                           "\0\0\0\152"
                           "\0\1\x82\x9a\0\5\0\0\0\1\0\0\0\120\0\0\0\0\0\0\0\1\0\0\0\175"
                           "\0\1\0\1\0\2\0\0\0\2N\0\0\0\0\0\0\0"
                           "\0\2\2\1\0\4\0\0\0\1\0\0\0\210\2\2\0\4\0\0\0\1\0\0\0\5\0\0\0\0"
                           "THUMB";

/* A header that libpng accepts, and noise, since it takes a short chunk for a broken one. */
static qd_bytes rgb_profile(void)
{
    static char profile[512] = "\0\0\2\0none\2\0\0\0mntrRGB XYZ \0\0\0\0\0\0\0\0\0\0\0\0acsp";
    memcpy(profile + 68, (uint8_t[]){0, 0, 0xf6, 0xd6, 0, 1, 0, 0, 0, 0, 0xd3, 0x2d}, 12);
    qd_random random = {1};
    for (size_t i = 132; i < sizeof profile; i++)
        profile[i] = (char)qd_random_below(&random, 128);
    return (qd_bytes){profile, sizeof profile};
}

static void save_with(const char *path, qd_metadata metadata)
{
    save_crop(ASSET("coffee.png"), 48, 32, "photo.png");
    metadata.shape = load_image("photo.png");
    const qd_save_params params = {sizeof params, &metadata, .quality = 95};
    assert_ok(qd_image_save_with(context, path, &metadata.shape, &params));
    qd_image_free(&metadata.shape);
}

/* The block is put in by hand, since saving would renew it. */
static void save_photo(void)
{
    save_with("a.jpg",
              (qd_metadata){.profile = rgb_profile(), .resolution = {300, 150, QD_UNIT_INCH}});
    write_file("exif", EXIF, sizeof EXIF - 1);
    _Static_assert(sizeof EXIF + 1 == 0225, "the segment's length");
    assert_success(
        shell("(printf '\\377\\330\\377\\341\\0\\225'; cat exif; tail -c +3 a.jpg) >photo.jpg"));
}

/* Valid until the next call. */
static const qd_metadata *metadata_of(const char *path)
{
    static qd_metadata *metadata;
    qd_image image;
    qd_metadata_destroy(metadata);
    assert_ok(qd_image_load_with(context, path, NULL, &image, &metadata));
    qd_image_free(&image);
    return metadata;
}

static void assert_entry(ExifData *data, ExifIfd directory, ExifTag tag, const char *expected)
{
    char text[64];
    ExifEntry *entry = exif_content_get_entry(data->ifd[directory], tag);
    assert_non_null(entry);
    assert_contains(exif_entry_get_value(entry, text, sizeof text), expected);
}

static void assert_resolution(const qd_metadata *found)
{
    assert_near(0.0254 * qd_pixels_per_metre(&found->resolution, found->resolution.x), 150, 0.02);
    assert_near(0.0254 * qd_pixels_per_metre(&found->resolution, found->resolution.y), 300, 0.02);
}

TEST(a_photos_tags_pass_through_every_format_upright_and_without_the_thumbnail)
{
    static const char *const chain[] = {"photo.jpg", "b.png", "c.tif", "d.jpg", "e.tif", "f.png"};
    save_photo();
    assert_non_null(memmem(metadata_of("photo.jpg")->exif.data, sizeof EXIF - 1, "THUMB", 5));
    for (int i = 1; i < QD_COUNT(chain); i++) {
        assert_success(quadrille("filter", "--box", "1", chain[i - 1], "-o", chain[i]));
        const qd_metadata *found = metadata_of(chain[i]);
        assert_int_equal(found->shape.width, 32);
        assert_resolution(found);
        assert_int_equal(found->profile.size, rgb_profile().size);
        assert_memory_equal(found->profile.data, rgb_profile().data, found->profile.size);
        assert_null(memmem(found->exif.data, found->exif.size, "THUMB", 5));
        ExifData *data = qd_exif_parse(found->exif);
        assert_entry(data, EXIF_IFD_0, EXIF_TAG_MAKE, "Cam");
        assert_entry(data, EXIF_IFD_EXIF, EXIF_TAG_EXPOSURE_TIME, "1/125");
        assert_entry(data, EXIF_IFD_GPS, (ExifTag)EXIF_TAG_GPS_LATITUDE_REF, "N");
        exif_data_unref(data);
    }
}

TEST(labels_and_maps_keep_the_geometry_only_and_strip_keeps_nothing)
{
    save_photo();
    assert_success(shell("quadrille segment photo.jpg --labels l.png --quiet && quadrille edges "
                         "photo.jpg -o e.tif && " BLUR "photo.jpg -o s.jpg --strip"));
    for (int i = 0; i < 3; i++) {
        const qd_metadata *found = metadata_of((const char *[]){"l.png", "e.tif", "s.jpg"}[i]);
        assert_true(!found->exif.data && !found->profile.data);
        if (i < 2)
            assert_resolution(found);
        else
            assert_int_equal(found->resolution.unit, QD_UNIT_NONE);
    }
    assert_contains(shell(BLUR "photo.jpg -o a.bmp").err, "no colour profile or EXIF");
}

TEST(a_microscopes_pixel_size_is_kept)
{
    static const char *const descriptions[] = {
        "ImageJ=1.54f\nunit=micron\n",
        "<OME><Pixels PhysicalSizeX=\"0.25\" PhysicalSizeY=\"0.25\"/>",
        "<OME><Pixels PhysicalSizeX=\"250\" PhysicalSizeXUnit=\"nm\" PhysicalSizeY=\"250\"/>"};
    for (int i = 0; i < QD_COUNT(descriptions); i++) {
        TIFF *tiff = begin_tiff("w", 2, 1, 1, 8, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, descriptions[i]);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, i == 0 ? 4.0 : 1.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, i == 0 ? 4.0 : 1.0);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        end_tiff(tiff, (char[]){"ab"}, 2);
        assert_success(shell(BLUR "a.tif -o b.tif && " BLUR "b.tif -o c.png"));
        const qd_resolution found = metadata_of("c.png")->resolution;
        assert_near(qd_pixels_per_metre(&found, found.y), 4e6, 1);
    }
}

#define BYTES_OF(array) ((qd_bytes){(char *)(array), sizeof(array)})

static void assert_tag(const qd_metadata *found, qd_geo_tag tag, qd_bytes expected)
{
    assert_int_equal(found->geo[tag].size, expected.size);
    assert_memory_equal(found->geo[tag].data, expected.data, expected.size);
}

TEST(a_maps_place_is_kept_and_moves_with_the_crop)
{
    double scale[] = {30, 20, 0};
    double tiepoint[] = {0, 0, 0, 1000, 5000, 0};
    double matrix[16] = {30, 1, 0, 1000, 2, -20, 0, 5000, [15] = 1};
    uint16_t keys[] = {1, 1, 0, 1, 3072, 0, 1, 32618};
    char text[] = "WGS 84|";
    save_with("map.tif",
              (qd_metadata){.geo = {BYTES_OF(scale), BYTES_OF(tiepoint), BYTES_OF(matrix),
                                    BYTES_OF(keys), [QD_GEO_TEXT] = BYTES_OF(text)}});
    assert_success(shell("quadrille segment map.tif --labels l.tif --crop 10,5,20,20 --quiet"));
    const qd_metadata *found = metadata_of("l.tif");
    tiepoint[3] = 1300;
    tiepoint[4] = 4900;
    matrix[3] = 1305;
    matrix[7] = 4920;
    assert_tag(found, QD_GEO_SCALE, BYTES_OF(scale));
    assert_tag(found, QD_GEO_TIEPOINTS, BYTES_OF(tiepoint));
    assert_tag(found, QD_GEO_TRANSFORM, BYTES_OF(matrix));
    assert_tag(found, QD_GEO_KEYS, BYTES_OF(keys));
    assert_tag(found, QD_GEO_TEXT, BYTES_OF(text));
    assert_contains(shell(BLUR "map.tif -o a.png").err, "a.png: the map coordinates are left out");
    assert_success(shell(BLUR "map.tif -o s.tif --strip"));
    assert_false(qd_metadata_is_placed(metadata_of("s.tif")));
}

TEST(a_tiff_is_written_with_deflate)
{
    save_with("a.tif", (qd_metadata){0});
    TIFF *tiff = TIFFOpen("a.tif", "r");
    uint16_t compression = 0;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFClose(tiff);
    assert_int_equal(compression, COMPRESSION_ADOBE_DEFLATE);
}

static void save_described(const char *description)
{
    TIFF *tiff = begin_tiff("w", 2, 2, 1, 8, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
    end_tiff(tiff, (uint8_t[4]){0}, 4);
}

TEST(a_caption_travels_and_a_description_of_the_layout_does_not)
{
    static const char *const layouts[] = {"{\"shape\": [2, 2]}", "ImageJ=1.53\n", "<?xml?>"};
    save_described("Dawn, ISO=100");
    assert_success(shell(BLUR "a.tif -o b.jpg && " BLUR "b.jpg -o c.tif"));
    ExifData *data = qd_exif_parse(metadata_of("c.tif")->exif);
    assert_entry(data, EXIF_IFD_0, EXIF_TAG_IMAGE_DESCRIPTION, "Dawn, ISO=100");
    exif_data_unref(data);
    for (int i = 0; i < QD_COUNT(layouts); i++) {
        save_described(layouts[i]);
        assert_null(metadata_of("a.tif")->exif.data);
    }
}

TEST(a_world_file_is_named_as_unread)
{
    static const char *const names[] = {"map.pgw", "map.PGW", "map.pngw", "map.wld"};
    save_crop(ASSET("coffee.png"), 8, 8, "map.png");
    for (int i = 0; i < QD_COUNT(names); i++) {
        write_text(names[i], "30\n0\n0\n-30\n500000\n4000000\n");
        assert_contains(shell(BLUR "map.png -o b.tif").err, "world file is not read");
        remove(names[i]);
    }
    assert_string_equal(shell(BLUR "map.png -o b.tif").err, "");
}

TEST(frame_0_of_a_photo_is_the_photo_with_its_tags)
{
    save_photo();
    assert_success(shell(BLUR "photo.jpg -o b.png && " BLUR "photo.jpg -o c.png --frames 0"));
    assert_true(same_files("b.png", "c.png"));
    save_gif("a.gif", 2);
    assert_string_equal(shell(BLUR "a.gif -o c.png --frames 0").err, "");
}

TEST(mutated_tags_are_read_or_refused_by_name)
{
    save_photo();
    assert_success(shell(BLUR "photo.jpg --crop 0,0,2,2 -o b.jpg && " BLUR "b.jpg -o b.tif"));
    qd_random random = {1};
    for (int turn = 0; turn < 600; turn++) {
        qd_image image;
        save_mutant(turn % 2 ? "b.jpg" : "b.tif", &random);
        if (qd_image_load(context, "mutant", &image) != QD_OK)
            assert_contains(qd_context_error(context), "mutant: ");
        qd_image_free(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_photos_tags_pass_through_every_format_upright_and_without_the_thumbnail),
        cmocka_unit_test(labels_and_maps_keep_the_geometry_only_and_strip_keeps_nothing),
        cmocka_unit_test(a_microscopes_pixel_size_is_kept),
        cmocka_unit_test(a_maps_place_is_kept_and_moves_with_the_crop),
        cmocka_unit_test(a_tiff_is_written_with_deflate),
        cmocka_unit_test(a_caption_travels_and_a_description_of_the_layout_does_not),
        cmocka_unit_test(a_world_file_is_named_as_unread),
        cmocka_unit_test(frame_0_of_a_photo_is_the_photo_with_its_tags),
        cmocka_unit_test(mutated_tags_are_read_or_refused_by_name),
    };
    return RUN_TESTS(tests);
}
