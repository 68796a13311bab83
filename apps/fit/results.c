/* What a fit found, for people and as JSON. */
#include "fit/results.h"

#include <stdlib.h>
#include <string.h>

static const char *const statuses[] = {[FIT_CONVERGED] = "converged",
                                       [FIT_NOT_POSITIVE] = "Hessian not positive",
                                       [FIT_NOT_CONVERGED] = "not converged",
                                       [FIT_NO_START] = "density not positive"};
static const char *const sides[] = {"lower", "upper"};

int results_decimals(double error, int digits)
{
    return (int)fmin(fmax(digits - 1 - floor(log10(error)), 0), 20);
}

static void print_estimate(FILE *stream, const Estimate *estimate)
{
    int decimals = results_decimals(estimate->error, 4);
    if (isnan(estimate->error))
        fprintf(stream, " %15.8g %13s", estimate->value, "unknown");
    else
        fprintf(stream, " %15.*f %13.*f", decimals, estimate->value, decimals, estimate->error);
    for (const Minos *minos = estimate->minos; minos < estimate->minos + 2; minos++) {
        if (minos->status == MINOS_FOUND)
            fprintf(stream, " %+13.*f", results_decimals(fabs(minos->error), 4), minos->error);
        else if (minos->status != MINOS_NOT_ASKED)
            fprintf(stream, " %13s", minos->status == MINOS_AT_LIMIT ? "to limit" : "unknown");
    }
    if (estimate->limit)
        fprintf(stream, "  at its %s limit", sides[estimate->limit > 0]);
    fputc('\n', stream);
}

static void print_correlations(FILE *stream, const Fit *fit, const Model *model, int width)
{
    fprintf(stream, "\n%-*s", width, "Correlation");
    for (int j = 0; j < model->free_count; j++)
        fprintf(stream, " %7s", model->free_names[j]);
    for (int i = 0; i < model->free_count; i++) {
        fprintf(stream, "\n%-*s", width, model->free_names[i]);
        for (int j = 0; j <= i; j++) {
            int room = (int)fmax(7, strlen(model->free_names[j]));
            double correlation = fit_correlation(fit, i, j);
            if (isnan(correlation))
                fprintf(stream, " %*s", room, "-");
            else
                fprintf(stream, " %*.3f", room, correlation);
        }
    }
    fputc('\n', stream);
}

void results_print(FILE *stream, const Fit *fit, const Data *data)
{
    const Model *model = fit->search.likelihood->model;
    const Domain *domain = &model->layout.domain;
    int width = (int)strlen("Correlation");
    for (int i = 0; i < model->parameter_count; i++)
        width = (int)fmax(width, strlen(model->parameters[i].name));
    fprintf(stream, "Device: %s\nEvents: %zu in %.15g:%.15g, and %zu outside; read in %.3f s\n",
            device_name(), data->table.rows, domain->low, domain->high, data->outside,
            data->seconds);
    fprintf(stream, "Status: %s%s\n", fit->status == FIT_CONVERGED ? "" : "FAILED, ",
            statuses[fit->status]);
    if (fit->status == FIT_NO_START)
        return;
    fprintf(stream, "NLL:    %.6f%s; EDM %.1e; %lld calls in %.3f s", fit->search.point.nll,
            model->extended ? " (extended)" : "", fit->search.edm, fit->calls, fit->seconds);
    if (fit->minos_calls)
        fprintf(stream, ", and %lld in %.3f s for Minos", fit->minos_calls, fit->minos_seconds);
    fprintf(stream, "\n\n%-*s %15s %13s", width, "Parameter", "Value", "Hesse");
    if (fit->estimates[0].minos[0].status != MINOS_NOT_ASKED)
        fprintf(stream, " %13s %13s", "Minos -", "Minos +");
    fputc('\n', stream);
    for (const Parameter *one = model->parameters; one < model->parameters + model->parameter_count;
         one++) {
        fprintf(stream, "%-*s", width, one->name);
        if (one->index < 0)
            fprintf(stream, " %15.10g %13s\n", one->start, "fixed");
        else
            print_estimate(stream, &fit->estimates[one->index]);
    }
    if (fit->status == FIT_CONVERGED && model->free_count > 1)
        print_correlations(stream, fit, model, width);
}

/* Takes over the text. */
static void warn(json_t *warnings, char *text)
{
    app_note("%s", text);
    json_array_append_new(warnings, report_text(text));
    free(text);
}

static char *explain_start(const Model *model, const Data *data)
{
    Mixture mixture;
    const char *end = model->free_count ? ", and no other values that were tried are better" : "";
    bool is_defined = mixture_set(&mixture, model, &model->start);
    for (size_t i = 0; is_defined && i < data->table.rows; i++)
        if (!(mixture_density(&mixture, data->table.values[i], NULL) > 0))
            return app_format("the fit failed: at the starting values the density is not positive "
                              "at %s = %.10g (%s:%ld)%s",
                              model->observable, data->table.values[i], data->path,
                              data->table.lines[i], end);
    return app_format("the fit failed: at the starting values a shape is undefined, or has no "
                      "positive integral over the range%s",
                      end);
}

static char *explain_failure(const Fit *fit, const Model *model, const Data *data)
{
    if (fit->status == FIT_NO_START)
        return explain_start(model, data);
    if (fit->status == FIT_NOT_CONVERGED)
        return app_format("the fit failed: it did not converge in %lld calls, and the estimated "
                          "distance to the minimum is %.2g; %s",
                          fit->calls + fit->minos_calls, fit->search.edm,
                          fit->calls >= fit->search.likelihood->most_calls
                              ? "raise --max-calls"
                              : "try other starting values or limits");
    char *text = app_format(
        "the fit failed: the Hessian is not positive definite, so the data do not determine");
    for (int i = 0, count = 0; i < model->free_count; i++) {
        if (!fit->estimates[i].is_undetermined)
            continue;
        char *longer = app_format("%s%s '%s'", text, count++ ? "," : "", model->free_names[i]);
        free(text);
        text = longer;
    }
    return text;
}

static json_t *collect_warnings(const Fit *fit, const Model *model, const Data *data)
{
    json_t *warnings = json_array();
    if (fit->moved_start)
        warn(warnings,
             app_format(
                 "the density is not positive at the starting values, so the fit began elsewhere"));
    for (int i = 0; i < model->free_count; i++) {
        const Estimate *estimate = &fit->estimates[i];
        const char *name = model->free_names[i];
        if (estimate->limit)
            warn(warnings, app_format("'%s' is at its %s limit, %.10g, so its Hesse error is "
                                      "unreliable, and the others' hold it there",
                                      name, sides[estimate->limit > 0], estimate->value));
        for (int side = 0; side < 2; side++) {
            const Minos *minos = &estimate->minos[side];
            if (minos->status == MINOS_FAILED)
                warn(warnings,
                     app_format("no %s Minos error was found for '%s'", sides[side], name));
            if (minos->status == MINOS_AT_LIMIT && estimate->limit != 2 * side - 1)
                warn(warnings, app_format("the Minos interval of '%s' ends at its %s limit, %.6g",
                                          name, sides[side], estimate->value + minos->error));
        }
    }
    Mixture mixture;
    bool is_defined =
        fit->status != FIT_NO_START && mixture_set(&mixture, model, &fit->search.point.values);
    double negative = is_defined ? mixture_find_negative(&mixture) : NAN;
    if (!isnan(negative))
        warn(warnings,
             app_format("the fitted density is negative near %s = %.6g, where there is no event",
                        model->observable, negative));
    if (fit->status != FIT_CONVERGED)
        warn(warnings, explain_failure(fit, model, data));
    return warnings;
}

static json_t *report_parameter(const Fit *fit, const Parameter *parameter)
{
    if (parameter->index < 0)
        return json_pack("{s:f, s:f, s:b}", "value", parameter->start, "error", 0.0, "fixed", true);
    const Estimate *estimate = &fit->estimates[parameter->index];
    const Minos *minos = estimate->minos;
    json_t *entry =
        json_pack("{s:o, s:o, s:b, s:b}", "value", report_number(estimate->value), "error",
                  report_number(estimate->error), "fixed", false, "at_limit", estimate->limit != 0);
    if (minos->status != MINOS_NOT_ASKED)
        report_add(entry, "{s:[o,o], s:[b,b]}", "minos", report_number(minos[0].error),
                   report_number(minos[1].error), "minos_at_limit",
                   minos[0].status == MINOS_AT_LIMIT, minos[1].status == MINOS_AT_LIMIT);
    return entry;
}

void results_report(json_t *report, const Fit *fit, const Data *data)
{
    const Model *model = fit->search.likelihood->model;
    json_t *parameters = json_object(), *correlations = json_object();
    for (int i = 0; i < model->parameter_count; i++)
        json_object_set_new(parameters, model->parameters[i].name,
                            report_parameter(fit, &model->parameters[i]));
    for (int i = 0; i < model->free_count; i++) {
        json_t *row = json_object();
        for (int j = 0; j < model->free_count; j++)
            json_object_set_new(row, model->free_names[j],
                                report_number(fit_correlation(fit, i, j)));
        json_object_set_new(correlations, model->free_names[i], row);
    }
    report_add(report, "{s:b, s:s, s:o, s:o, s:o, s:b}", "converged", fit->status == FIT_CONVERGED,
               "status", statuses[fit->status], "nll", report_number(fit->search.point.nll),
               "start_nll", report_number(fit->start_nll), "edm", report_number(fit->search.edm),
               "extended", model->extended);
    report_add(report, "{s:I, s:I, s:o, s:o, s:o}", "events", (json_int_t)data->table.rows,
               "events_outside", (json_int_t)data->outside, "parameters", parameters,
               "correlations", correlations, "warnings", collect_warnings(fit, model, data));
    report_add(report, "{s:I, s:I, s:f, s:f, s:f}", "calls", fit->calls, "minos_calls",
               fit->minos_calls, "read_seconds", data->seconds, "fit_seconds", fit->seconds,
               "minos_seconds", fit->minos_seconds);
}
