#include "media/arrays/npy.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"
#include "core/context.h"
#include "core/image.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "media/pictures/codecs.h"

static const char *const TYPES[] = {
    [QD_U8] = "u1",   [QD_U16] = "u2", [QD_F32] = "f4", [QD_F64] = "f8",
    [QD_BOOL] = "b1", [QD_I8] = "i1",  [QD_I16] = "i2", [QD_I32] = "i4",
    [QD_I64] = "i8",  [QD_U32] = "u4", [QD_U64] = "u8"};

typedef struct layout {
    char type[16]; /* as the file has it */
    qd_sample sample;
    size_t bytes; /* of a value in the file */
    bool is_half, is_swapped, is_by_columns;
    int dimensions;
    int64_t shape[QD_MAX_DIMENSIONS];
} layout;

#define damaged_header(context) \
    qd_fail(context, QD_ERROR_FORMAT, "the .npy header is damaged or cut short")

/* The header is a Python dictionary. A key that it lacks gives an empty text. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static qd_status read_shape(qd_context *context, const char *shape, layout *found)
{
    if (*shape++ != '(')
        return damaged_header(context);
    while (*(shape += strspn(shape, ", ")) != ')') {
        char *end;
        const long long length = strtoll(shape, &end, 10);
        if (end == shape || length < 0)
            return damaged_header(context);
        if (found->dimensions == QD_MAX_DIMENSIONS)
            return qd_fail(context, QD_ERROR_FORMAT, "the array has more than %d dimensions",
                           QD_MAX_DIMENSIONS);
        found->shape[found->dimensions++] = length;
        shape = end + (*end == 'L'); /* as Python 2 wrote them */
    }
    return QD_OK;
}

static qd_status read_type(qd_context *context, const char *type, layout *found)
{
    snprintf(found->type, sizeof found->type, "%.*s", (int)strcspn(type, "'\""), type);
    const char *name = found->type + (found->type[0] != '\0');
    found->is_half = strcmp(name, "f2") == 0;
    found->is_swapped = type[0] == (BYTE_ORDER == BIG_ENDIAN ? '<' : '>');
    for (int sample = 0; sample < QD_COUNT(TYPES); sample++) {
        if (strcmp(found->is_half ? "f4" : name, TYPES[sample]) != 0)
            continue;
        found->sample = (qd_sample)sample;
        found->bytes = (size_t)(name[1] - '0');
        return QD_OK;
    }
    return qd_fail(context, QD_ERROR_FORMAT,
                   "the array's type is '%s'; save it as float32 or float64", found->type);
}

static qd_status read_header(qd_context *context, FILE *stream, layout *found)
{
    unsigned char start[sizeof QD_NPY_MAGIC + 1]; /* with the version */
    const size_t magic = strlen(QD_NPY_MAGIC);
    uint32_t length = 0;
    char header[4096] = "";
    if (fread(start, sizeof start, 1, stream) != 1 || memcmp(start, QD_NPY_MAGIC, magic) != 0 ||
        fread(&length, start[magic] == 1 ? 2 : 4, 1, stream) != 1 ||
        le32toh(length) >= sizeof header || fread(header, le32toh(length), 1, stream) != 1)
        return damaged_header(context);
    *found = (layout){.is_by_columns = *value_of(header, "fortran_order") == 'T'};
    QD_TRY(read_type(context, value_of(header, "descr"), found));
    return read_shape(context, value_of(header, "shape"), found);
}

static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const float fraction = (float)(bits & 1023);
    const float size = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf(fraction, -24)
                                       : ldexpf(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

/* Stores one of the file's values as `sample`: its own type, or a float for any kind of float. */
static void store_value(const layout *of, const char *from, qd_sample sample, char *to)
{
    union {
        char bytes[8];
        uint16_t half;
        float single;
        double wide;
    } value = {{0}};
    for (size_t i = 0; i < of->bytes; i++)
        value.bytes[i] = from[of->is_swapped ? of->bytes - 1 - i : i];
    if (of->is_half)
        value.single = from_half(value.half);
    else if (sample != of->sample)
        value.single = (float)value.wide;
    memcpy(to, value.bytes, qd_sample_size(sample));
}

/* Where the file's value of that number goes, in rows. */
static size_t place_of(const layout *of, size_t number)
{
    size_t place = 0;
    for (int d = 0; of->is_by_columns && d < of->dimensions; d++) {
        place = place * (size_t)of->shape[d] + number % (size_t)of->shape[d];
        number /= (size_t)of->shape[d];
    }
    return of->is_by_columns ? place : number;
}

static qd_status read_values(qd_context *context, FILE *stream, const layout *of, qd_sample sample,
                             char *values)
{
    enum { RUN = 1024 };
    const size_t count = qd_array_count(&(qd_array){of->dimensions, .shape = of->shape});
    const bool is_ready =
        sample == of->sample && !of->is_half && !of->is_swapped && !of->is_by_columns;
    if (is_ready && fread(values, of->bytes, count, stream) != count)
        return qd_cut_short(context);
    for (size_t first = 0; !is_ready && first < count; first += RUN) {
        char run[RUN * sizeof(double)];
        const size_t length = count - first < RUN ? count - first : RUN;
        if (fread(run, of->bytes, length, stream) != length)
            return qd_cut_short(context);
        for (size_t i = 0; i < length; i++)
            store_value(of, run + i * of->bytes, sample,
                        values + place_of(of, first + i) * qd_sample_size(sample));
    }
    getc(stream); /* gzip checks its sum at the end */
    return QD_OK;
}

qd_status qd_read_npy(qd_context *context, FILE *stream, size_t size, qd_array *array)
{
    layout found;
    *array = (qd_array){0};
    QD_TRY(read_header(context, stream, &found));
    double count = 1;
    for (int d = 0; d < found.dimensions; d++)
        count *= (double)found.shape[d];
    if (count == 0)
        return qd_fail(context, QD_ERROR_FORMAT, "the array has no values");
    if (count * (double)found.bytes > (double)size)
        return qd_cut_short(context);
    QD_TRY(qd_array_adopt(context, qd_large_array((size_t)count, qd_sample_size(found.sample)),
                          found.sample, found.dimensions, found.shape, array));
    const qd_status status = read_values(context, stream, &found, found.sample, array->data);
    if (status != QD_OK)
        qd_array_free(array);
    return status;
}

qd_status qd_peek_npy(qd_context *context, FILE *stream, int64_t shape[4], qd_array *array)
{
    layout found;
    QD_TRY(read_header(context, stream, &found));
    memcpy(shape, found.shape, sizeof found.shape);
    *array = (qd_array){found.dimensions, found.sample, shape};
    return QD_OK;
}

static void format_shape(int dimensions, const int64_t *shape, char *text, size_t room)
{
    int used = snprintf(text, room, "(");
    for (int d = 0; d < dimensions; d++)
        used += snprintf(text + used, room - (size_t)used, "%s%lld", d ? ", " : "",
                         (long long)shape[d]);
    snprintf(text + used, room - (size_t)used, "%s", dimensions == 1 ? ",)" : ")");
}

static void transpose(const qd_matrix *matrix)
{
    for (int i = 0; i < matrix->count; i++) {
        for (int j = 0; j < i; j++) {
            const float kept = qd_matrix_row(matrix, i)[j];
            qd_matrix_row(matrix, i)[j] = qd_matrix_row(matrix, j)[i];
            qd_matrix_row(matrix, j)[i] = kept;
        }
    }
}

qd_status qd_read_npy_matrix(qd_context *context, FILE *stream, qd_matrix *matrix)
{
    layout found;
    char shape[96];
    QD_TRY(read_header(context, stream, &found));
    if (found.sample != QD_F32 && found.sample != QD_F64)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "the array's type is '%s'; save it as float32 or float64", found.type);
    format_shape(found.dimensions, found.shape, shape, sizeof shape);
    if (found.dimensions != 2 || found.shape[0] != found.shape[1])
        return qd_fail(context, QD_ERROR_FORMAT, "the array's shape is %s, which is not square",
                       shape);
    QD_TRY(qd_check_count(context, found.shape[0]));
    QD_TRY(qd_matrix_create(context, (int)found.shape[0], matrix));
    /* Turned afterwards, since one column of a cut file would touch all of the memory. */
    const bool is_by_columns = found.is_by_columns;
    found.is_by_columns = false;
    QD_TRY(read_values(context, stream, &found, QD_F32, (char *)matrix->values));
    if (is_by_columns)
        transpose(matrix);
    return QD_OK;
}

static void write_header(FILE *stream, const qd_array *like, const char *type)
{
    enum { LENGTH = 118 }; /* so that the values start at byte 128 */
    char shape[56];
    char header[LENGTH];
    format_shape(like->dimensions, like->shape, shape, sizeof shape);
    snprintf(header, sizeof header, "{'descr': '%c%.2s', 'fortran_order': False, 'shape': %s}",
             qd_sample_size(like->sample) == 1 ? '|'
             : BYTE_ORDER == BIG_ENDIAN        ? '>'
                                               : '<',
             type, shape);
    fprintf(stream, "%s%c%c%c%c%-*s\n", QD_NPY_MAGIC, 1, 0, LENGTH, 0, LENGTH - 1, header);
}

void qd_write_npy_header(FILE *stream, const qd_array *like)
{
    write_header(stream, like, TYPES[like->sample]);
}

void qd_write_complex_npy(FILE *stream, const qd_array *pairs)
{
    const int64_t shape[] = {pairs->shape[0], pairs->shape[1], pairs->shape[2] / 2};
    write_header(stream, &(qd_array){2 + (shape[2] > 1), QD_F32, shape}, "c8");
    fwrite(pairs->data, sizeof(float), qd_array_count(pairs), stream);
}

void qd_write_npy(FILE *stream, const qd_array *array)
{
    qd_write_npy_header(stream, array);
    fwrite(array->data, qd_sample_size(array->sample), qd_array_count(array), stream);
}

bool qd_is_npy_name(const char *path)
{
    return strrchr(path, '.') && strcasecmp(strrchr(path, '.'), ".npy") == 0;
}
