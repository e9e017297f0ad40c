/* The lab's sweeps for each method: models and programs, grid and block, and convergence. */
#include "apps/cli/lab/file.h"
#include "apps/cli/lab/lab.h"
#include "apps/lab/coursework/absence.h"
#include "apps/lab/judge/reference.h"
#include "base/word.h"

enum { TRIAL_TERMS = 1000 };

/* A trial may have to start a driver or compile a kernel. */
static const double trial_seconds = 30;

/* The launches get so few terms that a full grid takes this long at most, since one block of one
 * warp can take thousands of times as long. */
static const double full_launch_seconds = 0.03;

static struct point point_of(enum model model, uint64_t terms, uint64_t workers) {
    struct point point = point_blank();
    point.model = model;
    point.size = terms;
    point.device = model == MODEL_CUDA ? "gpu" : model == MODEL_OPENCL ? "opencl" : "cpu";
    point.mpi = model == MODEL_MPI;
    point.threads = point.mpi && workers ? 1 : workers;
    point.ranks = point.mpi && workers ? workers : 1;
    return point;
}

static struct point *add_point(struct lab *lab, struct point point) {
    struct sweep *sweep = &lab->study.sweep;
    context_report(lab->study.context,
                   label_of("%s, %s", method_name(sweep), model_name(point.model)).text, lab->done);
    sweep->points[sweep->count] = point;
    return &sweep->points[sweep->count++];
}

static milu_status measure(struct lab *lab, struct point point) {
    return study_measure(&lab->study, add_point(lab, point), NULL);
}

/* For a point whose time does not matter. */
static milu_status measure_once(struct lab *lab, struct point point, double time_limit) {
    struct sweep *sweep = &lab->study.sweep;
    const struct sweep usual = *sweep;
    sweep->repeat = 0;
    sweep->time_limit = time_limit;
    milu_status status = measure(lab, point);
    sweep->repeat = usual.repeat;
    sweep->time_limit = usual.time_limit;
    return status;
}

static void end_sweep(struct lab *lab, enum coursework_part part) {
    struct sweep *sweep = &lab->study.sweep;
    sweep_compare(sweep);
    lab_record_rows(&lab->study.session->record, part, sweep);
    sweep->count = 0;
}

/* Runs the model once, and sets *absence to NULL if it works. A later failure is then a real one.
 */
static milu_status try_model(struct lab *lab, const char **absence, enum model model) {
    struct study *study = &lab->study;
    TRY(measure_once(lab, point_of(model, TRIAL_TERMS, model == MODEL_MPI), trial_seconds));
    const struct point *trial = &study->sweep.points[--study->sweep.count]; /* it is no row */
    *absence = NULL;
    if (trial->status == POINT_FAILED || trial->status == POINT_TIMEOUT) {
        struct absence why = absence_explain(model, trial->note, LANGUAGE_ENGLISH);
        *absence = study_text(study, "%s; %s", why.cause.text, why.remedy);
    }
    return MILU_OK;
}

static void add_absent(struct lab *lab, enum model model, uint64_t terms, const char *absence) {
    struct point *point = add_point(lab, point_of(model, terms, 0));
    point->status = POINT_UNAVAILABLE;
    point->note = absence;
}

static milu_status measure_models(struct lab *lab, uint64_t terms, double share) {
    TRY(measure(lab, point_of(MODEL_SERIAL, terms, 1)));
    for (int i = lab->threads.length > 1; i < lab->threads.length; i++)
        TRY(measure(lab, point_of(MODEL_OPENMP, terms, lab->threads.entries[i])));
    lab->done += share / 4;
    if (lab->mpi_absence)
        add_absent(lab, MODEL_MPI, terms, lab->mpi_absence);
    for (int i = 0; i < lab->ranks.length && !lab->mpi_absence; i++)
        TRY(measure(lab, point_of(MODEL_MPI, terms, lab->ranks.entries[i])));
    lab->done += share / 2;
    for (enum model model = MODEL_CUDA; model <= MODEL_OPENCL; model++) {
        const char *absence;
        TRY(try_model(lab, &absence, model));
        if (absence)
            add_absent(lab, model, terms, absence);
        else
            TRY(measure(lab, point_of(model, terms, 0)));
    }
    lab->done += share / 4;
    return MILU_OK;
}

static double expected_value(const struct lab *lab, const struct method *method) {
    double value = reference_value(method->id, lab_terms(lab, method));
    EACH_POINT(point, &lab->study.sweep) {
        if (isnan(value) && point_is_timed(point) && point->model != MODEL_PROGRAM)
            value = point->value;
    }
    return value;
}

static milu_status measure_program(struct lab *lab, const struct lab_program *program) {
    double expected = expected_value(lab, program->method);
    for (int i = 0; i < (program->takes_workers ? lab->threads.length : 1); i++) {
        struct point *point =
            add_point(lab, point_of(MODEL_PROGRAM, lab_terms(lab, program->method),
                                    program->takes_workers ? lab->threads.entries[i] : 0));
        point->program.number = (uint64_t)(program - lab->programs) + 1;
        point->program.command = study_text(&lab->study, "%s", program->command);
        if (isnan(expected)) {
            point->status = POINT_TIMEOUT;
            point->note = "milu's own sum did not finish in time, so there is nothing to check by";
            break;
        }
        TRY(lab_program_measure(&lab->study, point, program, expected));
        if (point->program.verdict.diagnosis == DIAGNOSIS_HANG)
            break; /* each further count would cost the whole limit */
    }
    return MILU_OK;
}

static milu_status measure_launches(struct lab *lab, const struct point *full) {
    static const struct count_list usual_grids = {4, {1, 8, 64, 512}};
    static const struct count_list usual_blocks = {4, {32, 128, 256, 1024}};
    const struct option_values *options = lab->study.options;
    const struct count_list *grids = options->grid_list.length ? &options->grid_list : &usual_grids;
    const struct count_list *blocks =
        options->block_list.length ? &options->block_list : &usual_blocks;
    uint64_t terms = ceil_div(full->size, 5);
    while (terms >= 10 && full->median * (double)terms / (double)full->size > full_launch_seconds)
        terms /= 10;
    for (int i = 0; i < grids->length * blocks->length; i++) {
        struct point point = point_of(full->model, terms, 0);
        point.grid = grids->entries[i / blocks->length];
        point.block = blocks->entries[i % blocks->length];
        TRY(measure(lab, point));
    }
    end_sweep(lab, PART_LAUNCHES);
    lab->has_launches = true;
    return MILU_OK;
}

static milu_status measure_convergence(struct lab *lab, const struct method *method) {
    uint64_t end = word_min(lab_terms(lab, method), method->default_terms);
    for (uint64_t terms = 10; terms < end; terms *= 10)
        TRY(measure_once(lab, point_of(MODEL_SERIAL, terms, 1), lab->study.sweep.time_limit));
    end_sweep(lab, PART_CONVERGENCE);
    return MILU_OK;
}

static milu_status measure_method(struct lab *lab, const struct method *method) {
    double share = 1 / (double)(lab->method_count + lab->program_count);
    const char *const words[] = {"estimate", sum_formula_name(method->id)};
    TRY(study_read_workload(&lab->study, words, 2));
    if (method == lab->methods[0])
        TRY(try_model(lab, &lab->mpi_absence, MODEL_MPI));
    TRY(measure_models(lab, lab_terms(lab, method), share));
    for (const struct lab_program *program = lab->programs;
         program < lab->programs + lab->program_count; program++) {
        if (program->method != method)
            continue;
        TRY(measure_program(lab, program));
        lab->done += share;
    }
    struct point device = {0};
    EACH_POINT(point, &lab->study.sweep) {
        if (!device.model && !point_is_on_cpu(point) && point_is_timed(point))
            device = *point;
    }
    end_sweep(lab, PART_MODELS);
    if (device.model && !lab->has_launches)
        TRY(measure_launches(lab, &device));
    return measure_convergence(lab, method);
}

milu_status lab_measure(struct lab *lab) {
    for (size_t i = 0; i < lab->method_count; i++)
        TRY(measure_method(lab, lab->methods[i]));
    return MILU_OK;
}
