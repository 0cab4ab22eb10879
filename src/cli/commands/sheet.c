#include "cli/commands/sheet.h"

#include <limits.h>
#include <math.h>
#include <stb_easy_font.h>
#include <string.h>

#include "cli/run/files.h"
#include "core/context.h"
#include "core/image.h"
#include "core/levels.h"

enum { SIDE = 160, GAP = 10, RIM = 4, TITLE = 34, CAPTION = 20, ROW = TITLE + SIDE + CAPTION };
enum { GROUND = 0x202024, INK = 0xe8e8e8, ALIKE = 0x2a9df4, UNLIKE = 0xf28e2b };

static void fill(const qd_image *area, int colour)
{
    for (int y = 0; y < area->height; y++)
        for (int i = 0; i < 3 * area->width; i++)
            qd_image_set(area, i / 3, y, i % 3, colour >> (16 - 8 * (i % 3)) & 255);
}

/* The font has ASCII alone. A text that is too long loses its start. */
static void write_text(const qd_image *area, const char *text, int scale)
{
    enum { MOST = 96 };
    char shown[MOST + 1] = "";
    int length = 0;
    for (const char *c = text + qd_max((int)strlen(text) - MOST, 0); *c; c++)
        if ((*c & 0xc0) != 0x80) /* one mark for each character of UTF-8 */
            shown[length++] = (char)(*c >= ' ' && *c <= '~' ? *c : '?');
    char *start = shown;
    while (*start && scale * stb_easy_font_width(start) > area->width)
        start++;
    float quads[16 * MOST][4][4]; /* each corner's x, y, z and colour */
    const int count = stb_easy_font_print(0, 0, start, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const int x = scale * (int)quads[i][0][0];
        const int y = scale * (int)quads[i][0][1];
        const qd_image stroke =
            qd_image_part(area, x, y, qd_min(scale * (int)quads[i][2][0], area->width) - x,
                          qd_min(scale * (int)quads[i][2][1], area->height) - y);
        fill(&stroke, INK);
    }
}

/* The mean of one channel over the pixels that shrink into (x, y), laid on the ground. */
static double shrink(const qd_image *image, qd_levels levels, const qd_image *small, int x, int y,
                     int channel)
{
    const int left = x * image->width / small->width;
    const int top = y * image->height / small->height;
    const int right = qd_max((x + 1) * image->width / small->width, left + 1);
    const int bottom = qd_max((y + 1) * image->height / small->height, top + 1);
    const double ground = qd_image_get(small, x, y, channel);
    double sum = 0;
    for (int v = top; v < bottom; v++) {
        for (int u = left; u < right; u++) {
            const double stored = qd_image_get(image, u, v, channel % qd_colour_channels(image));
            const double value = (stored - 255 * levels.black) / (levels.white - levels.black);
            sum += ground + qd_opacity(image, u, v) * (qd_clamp(value, 0, 255) - ground);
        }
    }
    return sum / ((right - left) * (bottom - top));
}

static void paste(const qd_image *image, const qd_image *cell)
{
    const double scale = (double)cell->width / qd_max(image->width, image->height);
    const int width = qd_max((int)lround(image->width * scale), 1);
    const int height = qd_max((int)lround(image->height * scale), 1);
    const qd_image small =
        qd_image_part(cell, (cell->width - width) / 2, (cell->height - height) / 2, width, height);
    const qd_levels levels = qd_image_levels(image);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int i = 0; i < 3 * width; i++)
            qd_image_set(&small, i / 3, y, i % 3, shrink(image, levels, &small, i / 3, y, i % 3));
}

void sheet_path(const contact_sheet *sheet, int item, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s%s%s", sheet->folder ? sheet->folder : "", sheet->folder ? "/" : "",
             sheet->names->names[item]);
}

/* A video is shown by its first frame. */
static qd_status load_item(qd_context *context, const contact_sheet *sheet, int item,
                           qd_image *image)
{
    char path[PATH_MAX];
    sheet_path(sheet, item, path);
    if (!is_video_file(path))
        return qd_image_load(context, path, image);
    qd_decoder *decoder;
    qd_status status = qd_decoder_open(context, path, 0, 0, 0, &decoder);
    if (status == QD_OK)
        status = qd_decoder_next(decoder, image);
    qd_decoder_close(decoder);
    return status;
}

qd_status check_sheet(qd_context *context, const contact_sheet *sheet, int query)
{
    qd_image image = {0};
    const qd_status status = load_item(context, sheet, query, &image);
    qd_image_free(&image);
    if (status == QD_ERROR_FILE && !sheet->folder)
        qd_set_error(context, "%s; --folder says where the files are", context->error);
    return status;
}

static void draw_item(qd_context *context, const contact_sheet *sheet, int item,
                      const qd_image *cell)
{
    const int query = sheet->lists[0][0];
    const qd_image rim = qd_image_part(cell, 0, 0, SIDE, SIDE);
    const qd_image inside = qd_image_part(cell, RIM, RIM, SIDE - 2 * RIM, SIDE - 2 * RIM);
    const qd_image caption = qd_image_part(cell, 0, SIDE + 5, SIDE, CAPTION - 5);
    if (item == query)
        fill(&rim, INK);
    else if (sheet->classes)
        fill(&rim, sheet->classes[item] == sheet->classes[query] ? ALIKE : UNLIKE);
    fill(&inside, GROUND);
    write_text(&caption, sheet->names->names[item], 1);
    qd_image image = {0};
    if (load_item(context, sheet, item, &image) == QD_OK)
        paste(&image, &inside);
    else
        qd_notice(context, "%s; it is blank on the sheet", context->error);
    qd_image_free(&image);
}

qd_status draw_sheet(qd_context *context, const contact_sheet *sheet, qd_image *picture)
{
    QD_TRY(qd_image_create(context, GAP + sheet->length * (SIDE + GAP), 2 * ROW + GAP, 3, QD_U8,
                           picture));
    fill(picture, GROUND);
    for (int row = 0; row < 2; row++) {
        const qd_image title = qd_image_part(picture, GAP, row * ROW + GAP, SIDE, TITLE - GAP);
        write_text(&title, row == 0 ? "Before" : "After", 2);
        for (int i = 0; i < sheet->length; i++) {
            const qd_image cell = qd_image_part(picture, GAP + i * (SIDE + GAP), row * ROW + TITLE,
                                                SIDE, SIDE + CAPTION);
            draw_item(context, sheet, sheet->lists[row][i], &cell);
        }
    }
    return QD_OK;
}

qd_status draw_results(qd_context *context, const qd_names *files, qd_image *picture)
{
    const int results = files->count - 1;
    const int columns = qd_min(results, results > 20 ? SHEET_COLUMNS : SHEET_COLUMNS / 2);
    QD_TRY(qd_image_create(context, GAP + (1 + columns) * (SIDE + GAP),
                           qd_divide_up(results, columns) * ROW + GAP, 3, QD_U8, picture));
    fill(picture, GROUND);
    for (int rank = 0; rank <= results; rank++) {
        const int x = GAP + (rank > 0 ? 1 + (rank - 1) % columns : 0) * (SIDE + GAP);
        const int y = qd_max(rank - 1, 0) / columns * ROW;
        const qd_image title = qd_image_part(picture, x, y + GAP, SIDE, TITLE - GAP);
        const qd_image cell = qd_image_part(picture, x, y + TITLE, SIDE, SIDE + CAPTION);
        char number[16];
        snprintf(number, sizeof number, "%d", rank);
        write_text(&title, rank > 0 ? number : "Query", 2);
        draw_item(context, &(contact_sheet){files}, rank, &cell);
    }
    return QD_OK;
}
