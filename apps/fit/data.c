/* The events of a table that lie in the fit range, ends included. */
#include "fit/data.h"

#include <string.h>

Data data_read(const char *path, const char *column, const Model *model)
{
    const Domain *domain = &model->layout.domain;
    double began = app_seconds(), least = INFINITY, most = -INFINITY;
    TextFile file = text_open(path);
    /* In RooFit's examples, x stands for whatever is observed. */
    TableColumn wanted = {.name = column ? column : model->observable,
                          .any_name = !column && !strcmp(model->observable, "x"),
                          .is_typed = true};
    Data data = {file.path, wanted.name, table_read(&file, &wanted, 1), 0, 0};
    text_close(&file);

    Table *table = &data.table;
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double value = table->values[count] = table->values[row];
        table->lines[count] = table->lines[row];
        count += value >= domain->low && value <= domain->high;
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (!count)
        app_fail("%s: no event is in the range %.15g:%.15g; the values run from %.8g to %.8g",
                 data.path, domain->low, domain->high, least, most);
    if (count > MOST_EVENTS)
        app_fail("%s: there are more than %d events", data.path, MOST_EVENTS);
    data.outside = table->rows - count;
    table->rows = count;
    data.seconds = app_seconds() - began;
    return data;
}
