#include "support/check.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

qd_context *context;
static char scratch[] = "/tmp/quadrille-test-XXXXXX";

const char *test_device(void)
{
    const char *device = getenv("QUADRILLE_TEST_DEVICE");
    return device ? device : "cpu";
}

void skip_program(const char *reason)
{
    print_error("%s\n", reason);
    exit(getenv("CI") ? EXIT_FAILURE : EXIT_SKIPPED);
}

qd_context *open_context(qd_device device)
{
    qd_context_params params;
    qd_context_defaults(&params, sizeof params);
    params.device = device;
    qd_context *made;
    if (qd_context_create(&params, &made) != QD_OK)
        skip_program(qd_context_error(made));
    return made;
}

/* The developer's calibration must not steer a test. Mesa keeps its compiled shaders. */
static int leave_users_cache(void)
{
    char path[PATH_MAX];
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *root = cache ? cache : getenv("HOME");
    snprintf(path, sizeof path, "%s%s", root ? root : "", cache ? "" : "/.cache");
    if (root)
        setenv("MESA_SHADER_CACHE_DIR", path, 0);
    snprintf(path, sizeof path, "%s/.cache", scratch);
    return setenv("XDG_CACHE_HOME", path, 1);
}

int start_tests(void **state)
{
    (void)state;
    context = open_context(strcmp(test_device(), "gl") == 0 ? QD_DEVICE_GL : QD_DEVICE_CPU);
    return mkdtemp(scratch) ? chdir(scratch) || leave_users_cache() : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

int end_tests(void **state)
{
    (void)state;
    qd_context_destroy(context);
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void check_ok(qd_status status, const char *call, const char *file, int line)
{
    if (status != QD_OK) {
        print_error("%s: %s\n", call, qd_context_error(context));
        _fail(file, line);
    }
}

void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line)
{
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%s is %.12g, not within %g of %.12g\n", name, value, tolerance, expected);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("%s is missing", path);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *data = calloc(length + 1, 1);
    assert_int_equal(fread(data, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return data;
}

bool same_files(const char *one, const char *other)
{
    size_t sizes[2];
    char *a = read_file(one, &sizes[0]);
    char *b = read_file(other, &sizes[1]);
    const bool same = sizes[0] == sizes[1] && memcmp(a, b, sizes[0]) == 0;
    free(a);
    free(b);
    return same;
}

int count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    int count = -2;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}
