#include "io/numbers.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "io/input.h"

static const char BLANKS[] = " \t\r\n";

typedef struct reader {
    qd_context *context;
    locale_t plain;
    int most_side, line;
    float *row;
    qd_image *table; /* its height is the rows so far */
} reader;

#define FAIL(self, format, ...) \
    qd_fail((self)->context, QD_ERROR_FORMAT, "line %d" format, (self)->line, __VA_ARGS__)

static qd_status read_number(const reader *self, char **text, float *number)
{
    char *end;
    double value = strtod_l(*text, &end, self->plain);
    if (end > *text && *end == '/' && isdigit((unsigned char)end[1]))
        value /= strtod_l(end + 1, &end, self->plain);
    const int length = qd_min((int)strcspn(*text, " \t\r\n,;"), 40);
    if (length == 0)
        return FAIL(self, " has %s", "an empty field");
    if (end == *text || !strchr(" \t\r\n,;", *end))
        return FAIL(self, ": '%.*s' is not a number", length, *text);
    if (!(fabs(value) < 3e38))
        return FAIL(self, ": '%.*s' is not a finite number", length, *text);
    *number = (float)value;
    *text = end;
    return QD_OK;
}

/* A comma between two digits, on a line that parts its numbers otherwise, is a decimal comma. */
static qd_status read_row(const reader *self, char *text, int *count)
{
    bool has_tight_comma = false;
    bool has_other_gap = false;
    for (text += strspn(text, BLANKS); *text; ++*count) {
        if (*count == self->most_side)
            return FAIL(self, " has more than %d numbers", self->most_side);
        QD_TRY(read_number(self, &text, &self->row[*count]));
        has_tight_comma |= *text == ',' && isdigit((unsigned char)text[1]);
        text += strspn(text, BLANKS);
        has_other_gap |= *text && *text != ',';
        text += *text == ',' || *text == ';';
        text += strspn(text, BLANKS);
    }
    if (has_tight_comma && has_other_gap)
        return FAIL(self, " seems to have decimal commas; %s", "write 0.5, not 0,5");
    return QD_OK;
}

static qd_status add_line(reader *self, char *text, size_t length)
{
    if (strlen(text) < length)
        return FAIL(self, " is not text in %s", "UTF-8");
    text += self->line == 1 && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    text[strcspn(text, "#")] = '\0';
    if (!text[strspn(text, " \t\r\n,;")]) /* a spreadsheet's empty row has its separators */
        return QD_OK;
    int count = 0;
    QD_TRY(read_row(self, text, &count));
    qd_image *table = self->table;
    if (!table->data) {
        QD_TRY(qd_image_create(self->context, count, self->most_side, 1, QD_F32, table));
        table->height = 0;
    }
    if (count != table->width)
        return FAIL(self, " has %d numbers, and the first row has %d", count, table->width);
    if (table->height == self->most_side)
        return FAIL(self, ": there are more than %d rows", self->most_side);
    memcpy(qd_image_row(table, table->height++), self->row, table->stride);
    return QD_OK;
}

static qd_status read_lines(reader *self, FILE *stream)
{
    char *text = NULL;
    size_t room = 0;
    qd_status status = QD_OK;
    for (ssize_t length; status == QD_OK && (length = getline(&text, &room, stream)) > 0;) {
        self->line++;
        const char *carriage = strchr(text, '\r');
        if (carriage && carriage[strspn(carriage, BLANKS)])
            status = FAIL(self, " has %s",
                          "a carriage return inside it; save the file with other line ends");
        else
            status = add_line(self, text, (size_t)length);
    }
    free(text);
    if (status == QD_OK && !self->table->data)
        return qd_fail(self->context, QD_ERROR_FORMAT, "the file has no numbers");
    return status;
}

qd_status qd_read_numbers(qd_context *context, const char *path, int most_side, qd_image *table)
{
    *table = (qd_image){0};
    qd_source file;
    QD_TRY(qd_source_open(context, path, &file));
    reader self = {context, newlocale(LC_ALL_MASK, "C", NULL),        most_side,
                   0,       calloc((size_t)most_side, sizeof(float)), table};
    const qd_status status =
        self.plain && self.row ? read_lines(&self, file.stream) : qd_out_of_memory(context);
    if (status != QD_OK)
        qd_image_free(table);
    if (self.plain)
        freelocale(self.plain);
    free(self.row);
    qd_source_close(&file);
    return qd_name_file(context, path, status);
}
