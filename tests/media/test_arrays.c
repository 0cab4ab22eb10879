/* Volumes and bands in files. The inputs are made here, byte by byte or with libtiff. */
#include <math.h>
#include <stdlib.h>

#include "support/files.h"
#include "support/program.h"
#include "support/volumes.h"

typedef struct loaded {
    qd_array array;
    qd_metadata *metadata;
} loaded;

static qd_status try_loading(const char *path, bool is_volume, loaded *file)
{
    const qd_load_params params = {sizeof params, .page = -1, .volume = is_volume};
    return qd_array_load(context, &path, 1, &params, &file->array, &file->metadata);
}

static loaded load(const char *path, bool is_volume)
{
    loaded file;
    assert_ok(try_loading(path, is_volume, &file));
    return file;
}

static void unload(loaded *file)
{
    qd_array_free(&file->array);
    qd_metadata_destroy(file->metadata);
}

static void assert_refused(const char *path, const char *cause)
{
    assert_int_not_equal(try_loading(path, true, &(loaded){{0}}), QD_OK);
    assert_contains(qd_context_error(context), path);
    assert_contains(qd_context_error(context), cause);
}

static void assert_sides(const loaded *file, double x, double y, double z)
{
    double sides[3];
    qd_metadata_spacing(file->metadata, sides);
    assert_near(fabs(sides[0] - x) + fabs(sides[1] - y) + fabs(sides[2] - z), 0, 1e-6);
}

/* Where NIfTI-1 has its fields. */
enum {
    DIM = 40,
    DATATYPE = 70,
    PIXDIM = 76,
    VOX_OFFSET = 108,
    CODES = 252,
    QUATERN = 256,
    MAGIC = 344,
    VOXELS = 352
};

static void put(uint8_t *place, const void *values, size_t size, size_t count, bool is_swapped)
{
    for (size_t i = 0; i < size * count; i++)
        place[i] = ((const uint8_t *)values)[is_swapped ? i ^ (size - 1) : i];
}

/* Two bands of 4x3x2 shorts that count up, scaled by 0.5 and -3, and turned in space. */
static void save_nifti(const char *path, bool is_swapped, int16_t depth, int16_t type)
{
    uint8_t file[VOXELS + 48 * 2] = {0};
    put(file, &(int32_t){348}, 4, 1, is_swapped);
    put(file + DIM, (int16_t[]){4, 4, 3, depth, 2, 1, 1, 1}, 2, 8, is_swapped);
    put(file + DATATYPE, (int16_t[]){type, 16}, 2, 2, is_swapped);
    put(file + PIXDIM, (float[]){-1, 0.5F, 2, 3, 1}, 4, 5, is_swapped);
    put(file + VOX_OFFSET, (float[]){VOXELS, 0.5F, -3}, 4, 3, is_swapped);
    put(file + CODES, (int16_t[]){1, 2}, 2, 2, is_swapped);
    put(file + QUATERN,
        (float[]){0.5F, 0.5F, 0.5F, 7, 8, 9, 0, 0, -3, 7, 0.5F, 0, 0, 8, 0, 2, 0, 9}, 4, 18,
        is_swapped);
    memcpy(file + MAGIC, "n+1", 4);
    for (int16_t i = 0; i < 48; i++)
        put(file + VOXELS + 2 * i, &i, 2, 1, is_swapped);
    write_file(path, file, sizeof file);
}

static void assert_is_our_nifti(const char *path)
{
    loaded file = load(path, false);
    assert_memory_equal(file.array.shape, QD_SHAPE(2, 3, 4, 2), sizeof(int64_t[4]));
    for (int i = 0; i < 48; i++)
        assert_near(qd_array_value(&file.array, (size_t)i), (i % 2 * 24 + (i >> 1)) * 0.5 - 3, 0);
    assert_true(qd_metadata_flags(file.metadata) & QD_INPUT_VOLUME);
    assert_sides(&file, 0.5, 2, 3);
    unload(&file);
}

TEST(nifti_is_scaled_and_keeps_its_geometry)
{
    if (!QUADRILLE_NIFTI)
        skip();
    save_nifti("big.nii", true, 2, 4);
    save_nifti("a.nii", false, 2, 4);
    assert_success(shell("(head -c 100 a.nii | gzip; tail -c +101 a.nii | gzip) > a.nii.gz"));
    assert_is_our_nifti("big.nii");
    assert_is_our_nifti("a.nii.gz");
    loaded file = load("big.nii", false);
    const qd_save_params params = {sizeof params, file.metadata, .quality = 95, .volume = 1};
    assert_ok(qd_array_save(context, "b.nii.gz", &file.array, &params));
    assert_success(shell("gunzip b.nii.gz"));
    assert_is_our_nifti("b.nii");
    char *given = read_file("a.nii", NULL);
    char *written = read_file("b.nii", NULL);
    assert_memory_equal(given + PIXDIM, written + PIXDIM, 16);
    assert_memory_equal(given + CODES, written + CODES, 4 + 18 * 4);
    free(given);
    free(written);
    unload(&file);
}

TEST(the_nearest_scaled_integer_is_the_no_data_value)
{
    if (!QUADRILLE_NIFTI)
        skip();
    qd_array array;
    save_nifti("a.nii", false, 2, 4);
    assert_ok(qd_array_load(context, &(const char *){"a.nii"}, 1,
                            &(qd_load_params){sizeof(qd_load_params), &(double){-2.875}}, &array,
                            NULL));
    assert_near(qd_array_value(&array, 0), -2.875, 0);
    assert_near(qd_array_value(&array, 2), -2.5, 0);
    qd_array_free(&array);
}

TEST(a_bad_nifti_names_its_fault)
{
    if (!QUADRILLE_NIFTI)
        skip();
    const struct {
        int16_t depth, type;
        const char *cause;
    } cases[] = {{3, 4, "cut short"}, {-1, 4, "sizes are wrong"}, {2, 32, "COMPLEX64"}};
    for (int i = 0; i < QD_COUNT(cases); i++) {
        save_nifti("a.nii", false, cases[i].depth, cases[i].type);
        assert_refused("a.nii", cases[i].cause);
    }
    save_nifti("a.nii", false, 2, 4);
    assert_success(shell("gzip < a.nii | head -c -3 > cut.nii.gz; head -c 200 a.nii > head.nii; "
                         "(gzip < a.nii | head -c -8; echo damaged) > sum.nii.gz"));
    assert_refused("cut.nii.gz", "cut short");
    assert_refused("head.nii", "cut short");
    assert_refused("sum.nii.gz", "damaged");
}

/* Each page is 2x1 signed shorts, with minus its number. The last may be wider. */
static void save_pages(const char *description, int pages, int last_width)
{
    TIFF *tiff = TIFFOpen("a.tif", "w");
    for (int page = 0; page < pages; page++) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page + 1 < pages ? 2 : last_width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 4.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        if (page == 0)
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
        TIFFWriteScanline(tiff, (int16_t[3]){(int16_t)-page}, 0, 0);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
}

static void assert_is_our_stack(const char *path, int channel_step, int slice_step, bool has_sides)
{
    loaded file = load(path, true);
    assert_memory_equal(file.array.shape, QD_SHAPE(3, 1, 2, 2), sizeof(int64_t[4]));
    for (int i = 0; i < 6; i++)
        assert_int_equal((int)qd_array_value(&file.array, (size_t)(i / 2 * 4 + i % 2)),
                         -(i % 2 * channel_step + i / 2 * slice_step));
    if (has_sides)
        assert_sides(&file, 0.25, 0.5, 1.5);
    const qd_save_params params = {sizeof params, file.metadata, .quality = 95, .volume = 1};
    assert_ok(qd_array_save(context, "b.tif", &file.array, &params));
    unload(&file);
}

TEST(a_stack_keeps_its_channels_and_its_spacing_apart)
{
    const struct {
        const char *description;
        int channel_step, slice_step;
    } cases[] = {{"ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\nunit=micron\nspacing=1.5\n", 1, 2},
                 {"ImageJ=1.54f\nchannels=2\nslices=3\nunit=um\nzunit=nm\nspacing=1500\n", 1, 2},
                 {"<OME><Pixels DimensionOrder=\"XYZCT\" SizeC=\"2\" SizeT=\"1\" SizeZ=\"3\" "
                  "PhysicalSizeX=\"0.25\" PhysicalSizeY=\"0.5\" PhysicalSizeZ=\"1500\" "
                  "PhysicalSizeZUnit=\"nm\"/>",
                  3, 1},
                 {"{\"shape\": [2, 3, 1, 2], \"axes\": \"CZYX\"}", 3, 1}};
    for (int i = 0; i < QD_COUNT(cases); i++) {
        save_pages(cases[i].description, 6, 2);
        assert_is_our_stack("a.tif", cases[i].channel_step, cases[i].slice_step, i < 3);
        assert_is_our_stack("b.tif", cases[i].channel_step, cases[i].slice_step, i < 3);
    }
}

TEST(many_channels_stand_for_the_slices_that_a_stack_lacks)
{
    save_pages("ImageJ=1.11a\nimages=6\nchannels=6\n", 6, 2);
    loaded file = load("a.tif", true);
    assert_int_equal(file.array.dimensions, 3);
    assert_int_equal(file.array.shape[0], 6);
    unload(&file);
}

TEST(an_inconsistent_stack_names_its_fault)
{
    save_pages("ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\n", 5, 2);
    assert_refused("a.tif", "describes 6 images, and has 5 pages");
    save_pages("{\"shape\": [2, 3, 1, 2]}", 6, 2);
    assert_refused("a.tif", "which pages are channels");
    save_pages("", 4, 3);
    assert_refused("a.tif", "page 3 differs from the first");
    save_pages("", 4, 2);
    assert_success(shell("truncate -s -60 a.tif"));
    assert_refused("a.tif", "cut short");
}

TEST(files_of_one_size_stack_as_bands)
{
    TIFF *tiff = begin_tiff("w", 2, 1, 5, 8, PHOTOMETRIC_MINISBLACK);
    end_tiff(tiff, (uint8_t[]){1, 2, 3, 4, 5, 7, 8, 9, 10, 11}, 10);
    save_npy("b.npy", 1, "<f8", "'fortran_order': False, 'shape': (1, 2)", (double[]){6, -1}, 16);
    save_npy("c.npy", 1, "<f8", "'fortran_order': False, 'shape': (2, 1)", (double[]){0, 0}, 16);
    const char *const paths[] = {"a.tif", "b.npy", "c.npy"};
    const qd_load_params params = {sizeof params, &(double){-1}, -1};
    qd_array array;
    assert_ok(qd_array_load(context, paths, 2, &params, &array, NULL));
    assert_memory_equal(array.shape, QD_SHAPE(1, 2, 6), sizeof(int64_t[3]));
    for (size_t i = 0; i < 11; i++)
        assert_near(qd_array_value(&array, i), (double)i + 1, 0);
    assert_true(isnan(qd_array_value(&array, 11)));
    qd_array_free(&array);
    assert_fails(qd_array_load(context, paths, 3, NULL, &array, NULL), QD_ERROR_FORMAT,
                 "c.npy: it is 1x2, and the first input is 2x1");
}

TEST(the_limits_are_checked_before_the_values_are_read)
{
    save_npy("a.npy", 1, "|u1", "'fortran_order': False, 'shape': (900, 900, 900)", "", 0);
    assert_refused("a.npy", "900x900x900 is beyond the limits");
}

TEST(a_mutated_file_gives_an_array_or_an_error)
{
    static const char *const paths[] = {"a.nii", "big.nii", "a.npy", "a.tif"};
    save_nifti("a.nii", false, 2, 4);
    save_nifti("big.nii", true, 2, 4);
    save_npy("a.npy", 1, ">f2", "'fortran_order': True, 'shape': (2, 1, 3)", "abcdefghijkl", 12);
    save_pages("ImageJ=1.54f\nchannels=2\nslices=2\nunit=um\nzunit=nm\nspacing=1500\n", 4, 2);
    qd_random random = {1};
    for (int turn = 0; turn < 800; turn++) {
        loaded file;
        save_mutant(paths[turn % QD_COUNT(paths)], &random);
        if (try_loading("mutant", true, &file) != QD_OK)
            assert_contains(qd_context_error(context), "mutant: ");
        unload(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nifti_is_scaled_and_keeps_its_geometry),
        cmocka_unit_test(the_nearest_scaled_integer_is_the_no_data_value),
        cmocka_unit_test(a_bad_nifti_names_its_fault),
        cmocka_unit_test(a_stack_keeps_its_channels_and_its_spacing_apart),
        cmocka_unit_test(many_channels_stand_for_the_slices_that_a_stack_lacks),
        cmocka_unit_test(an_inconsistent_stack_names_its_fault),
        cmocka_unit_test(files_of_one_size_stack_as_bands),
        cmocka_unit_test(the_limits_are_checked_before_the_values_are_read),
        cmocka_unit_test(a_mutated_file_gives_an_array_or_an_error),
    };
    return RUN_TESTS(tests);
}
