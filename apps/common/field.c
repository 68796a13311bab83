/* Values on a regular grid, as VTK, CSV and NumPy files. */
#include "common/common.h"

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the files say that they are little-endian");

static const struct {
    size_t size;
    const char *xml, *legacy, *numpy;
} types[] = {
    [FIELD_BYTE] = {1, "UInt8", "unsigned_char", "|u1"},
    [FIELD_FLOAT] = {4, "Float32", "float", "<f4"},
    [FIELD_DOUBLE] = {8, "Float64", "double", "<f8"},
};

size_t field_type_size(FieldType type)
{
    return types[type].size;
}

double field_value(const Field *field, size_t index)
{
    switch (field->type) {
    case FIELD_BYTE: return ((const unsigned char *)field->values)[index];
    case FIELD_FLOAT: return ((const float *)field->values)[index];
    default: return ((const double *)field->values)[index];
    }
}

static uint64_t byte_count(const FieldGrid *grid, const Field *field)
{
    return grid->size[0] * grid->size[1] * grid->size[2] * field->components *
           types[field->type].size;
}

static void write_xml(FILE *stream, const FieldGrid *grid, const Field *fields, int count)
{
    char extent[80];
    snprintf(extent, sizeof extent, "0 %zu 0 %zu 0 %zu", grid->size[0] - 1, grid->size[1] - 1,
             grid->size[2] - 1);
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" "
            "header_type=\"UInt64\">\n"
            "<ImageData WholeExtent=\"%s\" Origin=\"%.17g %.17g %.17g\" "
            "Spacing=\"%.17g %.17g %.17g\">\n"
            "<Piece Extent=\"%s\">\n<PointData Scalars=\"%s\">\n",
            extent, grid->origin, grid->origin, grid->origin, grid->spacing, grid->spacing,
            grid->spacing, extent, fields[0].name);
    size_t offset = 0;
    for (const Field *field = fields; field < fields + count; field++) {
        fprintf(stream,
                "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" "
                "offset=\"%zu\"/>\n",
                types[field->type].xml, field->name, field->components, offset);
        offset += sizeof(uint64_t) + byte_count(grid, field);
    }
    fputs("</PointData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_", stream);
    for (const Field *field = fields; field < fields + count; field++) {
        uint64_t bytes = byte_count(grid, field);
        fwrite(&bytes, sizeof bytes, 1, stream);
        fwrite(field->values, 1, bytes, stream);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
}

static void write_big_endian(FILE *stream, const unsigned char *bytes, size_t count, size_t size)
{
    unsigned char turned[4096];
    for (size_t done = 0; done < count; done += sizeof turned) {
        size_t length = count - done < sizeof turned ? count - done : sizeof turned;
        for (size_t i = 0; i < length; i++)
            turned[i] = bytes[done + (i ^ (size - 1))];
        fwrite(turned, 1, length, stream);
    }
}

static void write_legacy(FILE *stream, const FieldGrid *grid, const Field *fields, int count)
{
    const size_t *size = grid->size;
    fprintf(stream,
            "# vtk DataFile Version 3.0\n%s\nBINARY\nDATASET STRUCTURED_POINTS\n"
            "DIMENSIONS %zu %zu %zu\nORIGIN %.17g %.17g %.17g\n"
            "SPACING %.17g %.17g %.17g\nPOINT_DATA %zu\n",
            app_name(), size[0], size[1], size[2], grid->origin, grid->origin, grid->origin,
            grid->spacing, grid->spacing, grid->spacing, size[0] * size[1] * size[2]);
    for (const Field *field = fields; field < fields + count; field++) {
        fprintf(stream,
                field->components == 3 ? "VECTORS %s %s\n"
                                       : "SCALARS %s %s 1\nLOOKUP_TABLE default\n",
                field->name, types[field->type].legacy);
        write_big_endian(stream, field->values, byte_count(grid, field), types[field->type].size);
        fputc('\n', stream);
    }
}

void field_write_vtk(const char *path, const FieldGrid *grid, const Field *fields, int count)
{
    FILE *stream = output_open(path);
    (text_ends_with(path, ".vti") ? write_xml : write_legacy)(stream, grid, fields, count);
    output_close(stream);
}

void field_write_csv(const char *path, const Field *field, size_t rows, size_t columns)
{
    FILE *stream = output_open(path);
    progress_start("writing");
    for (size_t row = 0; row < rows && !ferror(stream); row++) {
        for (size_t column = 0; column < columns; column++)
            fprintf(stream, "%.17g%c", field_value(field, row * columns + column),
                    column + 1 < columns ? ',' : '\n');
        if (stream != stdout)
            progress_update((double)row / rows);
    }
    output_close(stream);
    progress_clear();
}

void field_write_npy(const char *path, const Field *field, size_t rows, size_t columns)
{
    enum { PREFIX = 10, HEADER = 128 - PREFIX };
    char header[HEADER];
    snprintf(header, sizeof header,
             "{'descr': '%s', 'fortran_order': False, 'shape': (%zu, %zu), }",
             types[field->type].numpy, rows, columns);
    FILE *stream = output_open(path);
    fprintf(stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER, 0, HEADER - 1, header);
    fwrite(field->values, types[field->type].size, rows * columns, stream);
    output_close(stream);
}
