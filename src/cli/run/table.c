#include "cli/run/table.h"

#include <math.h>

typedef struct table_format {
    const media_source *source;
    const qd_column *columns;
    int width;           /* of the table */
    int plain, repeated; /* how many columns come once, and how many for each band */
    bool has_frame;      /* a first column, with the number of the latest frame */
    bool has_times;      /* last columns, with the time of each frame that a row names */
} table_format;

static const qd_column *column_at(const table_format *self, int place)
{
    return &self->columns[place < self->plain
                              ? place
                              : self->plain + (place - self->plain) % self->repeated];
}

static void write_header(const table_format *self, FILE *stream)
{
    fputs(self->has_frame ? "frame," : "", stream);
    for (int i = 0; i < self->width; i++) {
        fprintf(stream, "%s%s", i > 0 ? "," : "", column_at(self, i)->name);
        if (i >= self->plain)
            fprintf(stream, "%d", (i - self->plain) / self->repeated);
    }
    fputs(self->has_times && self->has_frame ? ",seconds" : "", stream);
    for (const qd_column *column = self->columns; self->has_times && column->name; column++)
        if (column->is_frame)
            fprintf(stream, ",%s_seconds", column->name);
    fputc('\n', stream);
}

/* Pictures have no times, so their cells stay empty. */
static void write_time(const media_source *source, int frame, FILE *stream)
{
    const double seconds = media_time(source, frame);
    if (isnan(seconds))
        fputc(',', stream);
    else
        fprintf(stream, ",%.6f", seconds);
}

static void write_row(const table_format *self, const double *values, FILE *stream)
{
    const int first = self->source->asked->frames.first;
    const int latest = first + self->source->count - 1;
    if (self->has_frame)
        fprintf(stream, "%d,", latest);
    for (int i = 0; i < self->width; i++) {
        const qd_column *column = column_at(self, i);
        fputs(i > 0 ? "," : "", stream);
        if (isnan(values[i])) /* as the mean of no pixels */
            continue;
        if (column->decimals < 0)
            fprintf(stream, "%.*g", -6 * column->decimals, values[i]);
        else
            fprintf(stream, "%.*f", column->decimals,
                    column->is_frame ? values[i] + first : values[i]);
    }
    if (self->has_times && self->has_frame)
        write_time(self->source, latest, stream);
    for (int i = 0; self->has_times && self->columns[i].name; i++)
        if (self->columns[i].is_frame)
            write_time(self->source, first + (int)values[i], stream);
    fputc('\n', stream);
}

void write_table(const media_source *source, const qd_port *port, const qd_array *table,
                 FILE *stream)
{
    const request *asked = source->asked;
    table_format format = {source, port->columns,
                           .has_frame = port->is_per_frame &&
                                        (source->is_moving || asked->command->compares_frames),
                           asked->common[COMMON_TIMES] != NULL};
    for (const qd_column *column = port->columns; column->name; column++)
        ++*(is_repeated(column) ? &format.repeated : &format.plain);
    format.width = format.repeated > 0 ? (int)table->shape[1] : format.plain;
    if (!port->is_per_frame || source->count == 1)
        write_header(&format, stream);
    for (int64_t row = 0; row < table->shape[0]; row++)
        write_row(&format, (const double *)table->data + row * table->shape[1], stream);
}
