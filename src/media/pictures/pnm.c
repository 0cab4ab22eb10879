/* The Netpbm formats: P1 to P6, and PAM (P7). Samples are scaled from the file's maximum value to
 * the full range of 8 or 16 bits. */
#include <ctype.h>
#include <endian.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "media/pictures/codecs.h"

enum { HUGE_NUMBER = 100000000 };

typedef struct header {
    int kind; /* the digit after the P */
    int width, height, channels, maximum;
    bool is_cmyk;
} header;

/* The first character that is neither white space nor in a comment. */
static int next_visible(FILE *stream)
{
    bool in_comment = false;
    int c;
    while ((c = getc_unlocked(stream)) != EOF && (in_comment || c == '#' || isspace(c)))
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    return c;
}

/* Takes the character after the number too. Returns -1 if there is no number. */
static int read_number(FILE *stream)
{
    int c = next_visible(stream);
    int number = isdigit(c) ? 0 : -1;
    for (; isdigit(c); c = getc_unlocked(stream))
        number = number < HUGE_NUMBER ? 10 * number + (c - '0') : number;
    if (c == '#')
        ungetc(c, stream);
    return number;
}

static bool read_pam_fields(FILE *stream, header *head)
{
    char word[16];
    while (ungetc(next_visible(stream), stream) != EOF && fscanf(stream, "%15s", word) == 1) {
        if (strcmp(word, "ENDHDR") == 0)
            return getc(stream) == '\n';
        head->is_cmyk |= strncmp(word, "CMYK", 4) == 0;
        if (strcmp(word, "WIDTH") == 0)
            head->width = read_number(stream);
        else if (strcmp(word, "HEIGHT") == 0)
            head->height = read_number(stream);
        else if (strcmp(word, "DEPTH") == 0)
            head->channels = read_number(stream);
        else if (strcmp(word, "MAXVAL") == 0)
            head->maximum = read_number(stream);
    }
    return false;
}

static bool read_header(FILE *stream, header *head)
{
    const bool is_pnm = getc(stream) == 'P';
    head->kind = getc(stream) - '0';
    if (!is_pnm || head->kind < 1 || head->kind > 7)
        return false;
    if (head->kind < 7) {
        head->width = read_number(stream);
        head->height = read_number(stream);
        head->channels = head->kind % 3 == 0 ? 3 : 1;
        head->maximum = head->kind % 3 == 1 ? 1 : read_number(stream);
    } else if (!read_pam_fields(stream, head)) {
        return false;
    }
    return head->width >= 0 && head->height >= 0 && head->maximum >= 1 && head->maximum <= 65535;
}

/* Sample `i` of a row, or something negative. `bits` carries a packed bitmap's current byte. */
static int read_sample(FILE *stream, const header *head, int i, int *bits)
{
    if (head->kind == 1)
        return '1' - next_visible(stream); /* in a bitmap, 1 is black */
    if (head->kind <= 3)
        return read_number(stream);
    if (head->kind == 4) {
        if (i % 8 == 0)
            *bits = getc_unlocked(stream);
        return *bits == EOF ? EOF : !(*bits >> (7 - i % 8) & 1);
    }
    const int high = head->maximum > 255 ? getc_unlocked(stream) : 0;
    const int low = getc_unlocked(stream);
    return low == EOF ? EOF : high * 256 + low;
}

static bool read_row(FILE *stream, const header *head, void *row)
{
    const int count = head->width * head->channels;
    if (head->kind >= 5 && head->maximum == 255)
        return fread(row, 1, (size_t)count, stream) == (size_t)count;
    if (head->kind >= 5 && head->maximum == 65535) { /* as deep video comes */
        const size_t read = fread(row, 2, (size_t)count, stream);
        for (size_t i = 0; i < read; i++)
            ((uint16_t *)row)[i] = be16toh(((uint16_t *)row)[i]);
        return read == (size_t)count;
    }
    const uint32_t maximum = (uint32_t)head->maximum;
    for (int i = 0, bits = 0; i < count; i++) {
        const uint32_t value = (uint32_t)read_sample(stream, head, i, &bits);
        if (value > maximum)
            return false;
        if (maximum > 255)
            ((uint16_t *)row)[i] = (uint16_t)((value * 65535 + maximum / 2) / maximum);
        else
            ((uint8_t *)row)[i] = (uint8_t)((value * 255 + maximum / 2) / maximum);
    }
    return true;
}

qd_status qd_read_pnm(qd_reading *reading)
{
    qd_context *context = reading->context;
    FILE *stream = reading->file->stream;
    qd_image *image = &reading->image;
    header head = {0};
    rewind(stream);
    if (!read_header(stream, &head))
        return feof(stream) ? qd_cut_short(context)
                            : qd_fail(context, QD_ERROR_FORMAT, "the PNM header is damaged");
    if (head.is_cmyk)
        return qd_fail(context, QD_ERROR_FORMAT, "PAM in CMYK cannot be read; convert it to RGB");
    QD_TRY(qd_check_size(context, head.width, head.height));
    if ((size_t)head.width * (size_t)head.height / 8 > reading->file->size)
        return qd_cut_short(context);
    QD_TRY(qd_image_create(context, head.width, head.height, head.channels,
                           head.maximum > 255 ? QD_U16 : QD_U8, image));
    for (int y = 0; y < head.height; y++) {
        if (read_row(stream, &head, qd_image_row(image, y)))
            continue;
        if (feof(stream))
            return qd_cut_short(context);
        return qd_fail(context, QD_ERROR_FORMAT, "row %d has a value that is not from 0 to %d", y,
                       head.maximum);
    }
    return QD_OK;
}

qd_status qd_write_pnm(qd_context *context, FILE *stream, const void *content)
{
    (void)context;
    const qd_image *image = &((const qd_picture *)content)->image;
    const size_t count = (size_t)image->width * (size_t)image->channels;
    fprintf(stream, "P%d\n%d %d\n%d\n", image->channels == 1 ? 5 : 6, image->width, image->height,
            image->sample == QD_U8 ? 255 : 65535);
    for (int y = 0; y < image->height; y++) {
        const uint16_t *words = qd_image_row(image, y);
        if (image->sample == QD_U8)
            fwrite(qd_image_row(image, y), 1, count, stream);
        for (size_t i = 0; image->sample == QD_U16 && i < count; i++) {
            putc_unlocked(words[i] >> 8, stream);
            putc_unlocked(words[i] & 255, stream);
        }
    }
    return QD_OK;
}
