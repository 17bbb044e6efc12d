#include "extract/solver.h"

#include "extract/cbc_name.h"
#include "extract/extract.h"
#include "support/clock.h"
#include "support/library.h"

#include <Cbc_C_Interface.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
#define CBC_FUNCTIONS(X) \
    X(Cbc_bestSolution) X(Cbc_deleteModel) X(Cbc_getBestPossibleObjValue) X(Cbc_getNodeCount) X(Cbc_getObjValue) \
    X(Cbc_isProvenOptimal) X(Cbc_loadProblem) X(Cbc_newModel) X(Cbc_setInteger) X(Cbc_setLogLevel) \
    X(Cbc_setMIPStartI) X(Cbc_setParameter) X(Cbc_solve)
// clang-format on

typedef struct {
    CBC_FUNCTIONS(LIBRARY_FIELD)
} cbc_library;

/* CBC keeps state in globals. */
static pthread_mutex_t solver_lock = PTHREAD_MUTEX_INITIALIZER; // NOLINT(*-avoid-non-const-global-variables)

static bool load_library(cbc_library *cbc, diag *error) {
    static const char *const names[] = {CBC_FUNCTIONS(LIBRARY_NAME) NULL};
    return library_load(CBC_SONAME, names, cbc, error);
}

bool extract_load_solver(diag *error) {
    return load_library(&(cbc_library){0}, error);
}

static void load(const cbc_library *cbc, Cbc_Model *model, const binary_program *program) {
    CoinBigIndex *starts = ARENA_ARRAY(program->mem, CoinBigIndex, program->column_count + 2);
    int *rows = ARENA_ARRAY(program->mem, int, program->terms.count);
    double *factors = ARENA_ARRAY(program->mem, double, program->terms.count);
    vec_each (term, &program->terms)
        starts[term->column + 2]++;
    for (uint32_t i = 0; i < program->column_count; i++)
        starts[i + 2] += starts[i + 1];
    vec_each (term, &program->terms) {
        CoinBigIndex at = starts[term->column + 1]++;
        rows[at] = (int)term->row;
        factors[at] = term->factor;
    }
    cbc->Cbc_loadProblem(model, (int)program->column_count, (int)program->row_most.count, starts, rows, factors,
                         program->least, program->most, program->costs,
                         ARENA_ARRAY(program->mem, double, program->row_most.count), program->row_most.items);
    for (uint32_t i = 0; i < program->column_count; i++)
        cbc->Cbc_setInteger(model, (int)i);
}

static void warm_start(const cbc_library *cbc, Cbc_Model *model, const binary_program *program, const bool *start) {
    int *columns = ARENA_ARRAY(program->mem, int, program->column_count);
    double *values = ARENA_ARRAY(program->mem, double, program->column_count);
    for (uint32_t i = 0; i < program->column_count; i++) {
        columns[i] = (int)i;
        values[i] = start[i];
    }
    cbc->Cbc_setMIPStartI(model, (int)program->column_count, columns, values);
}

/* CBC takes over SIGINT, and would swallow it. The signal waits instead, and then gets its owner's handler. */
static void solve_uninterrupted(const cbc_library *cbc, Cbc_Model *model) {
    sigset_t interrupt;
    sigset_t mask;
    struct sigaction action;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupt, &mask);
    sigaction(SIGINT, NULL, &action);
    cbc->Cbc_solve(model);
    sigaction(SIGINT, &action, NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static bool solve_here(const cbc_library *cbc, const binary_program *program, const bool *start, uint32_t most_branches,
                       double seconds, program_answer *answer) {
    Cbc_Model *model = cbc->Cbc_newModel();
    load(cbc, model, program);
    warm_start(cbc, model, program, start);
    cbc->Cbc_setLogLevel(model, 0);
    cbc->Cbc_setParameter(model, "log", "0");
    cbc->Cbc_setParameter(model, "slog", "0");
    cbc->Cbc_setParameter(model, "preprocess", "off");
    cbc->Cbc_setParameter(model, "cuts", "off");
    cbc->Cbc_setParameter(model, "heuristics", "off");
    cbc->Cbc_setParameter(model, "maxNodes", arena_printf(program->mem, "%u", most_branches));
    if (seconds < INFINITY) {
        cbc->Cbc_setParameter(model, "timeMode", "elapsed");
        cbc->Cbc_setParameter(model, "seconds", arena_printf(program->mem, "%.0fe-3", fmin(seconds, 1e7) * 1e3));
    }
    double deadline = clock_seconds() + seconds;
    solve_uninterrupted(cbc, model);
    const double *values = cbc->Cbc_bestSolution(model);
    if (values) {
        /* When time runs out in the first relaxation, CBC takes that for a proof. */
        bool in_time = clock_seconds() < deadline - 0.01;
        answer->branches = (uint32_t)cbc->Cbc_getNodeCount(model);
        answer->optimal = in_time && cbc->Cbc_isProvenOptimal(model);
        if (answer->optimal)
            answer->bound = cbc->Cbc_getObjValue(model);
        else if (in_time || answer->branches)
            answer->bound = cbc->Cbc_getBestPossibleObjValue(model);
        for (uint32_t i = 0; i < program->column_count; i++)
            answer->values[i] = values[i] > 0.5;
    }
    cbc->Cbc_deleteModel(model);
    return values;
}

static bool receive(int source, char *bytes, size_t size, double deadline) {
    while (size) {
        double left = deadline - clock_seconds();
        if (left <= 0)
            return false;
        if (poll(&(struct pollfd){.fd = source, .events = POLLIN}, 1, (int)(fmin(left, 1) * 1000) + 1) <= 0)
            continue;
        ssize_t count = read(source, bytes, size);
        if (count <= 0)
            return false;
        bytes += count;
        size -= (size_t)count;
    }
    return true;
}

/* CBC looks at the clock only between its phases, and cannot be interrupted. A child process can be. */
static bool solve_in_child(const cbc_library *cbc, const binary_program *program, const bool *start,
                           uint32_t most_branches, double deadline, program_answer *answer, size_t size) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        double seconds = fmax(0.9 * (deadline - clock_seconds()), 0);
        _exit(!solve_here(cbc, program, start, most_branches, seconds, answer) || write(ends[1], answer, size) < 0);
    }
    close(ends[1]);
    bool received = child > 0 && receive(ends[0], (char *)answer, size, deadline);
    if (child > 0) {
        kill(child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    close(ends[0]);
    return received;
}

const program_answer *program_solve(const binary_program *program, const bool *start, uint32_t most_branches,
                                    double deadline) {
    size_t size = sizeof(program_answer) + program->column_count * sizeof(bool);
    program_answer *answer = arena_alloc(program->mem, size);
    cbc_library cbc;
    if (!load_library(&cbc, &(diag){0}))
        return NULL;
    pthread_mutex_lock(&solver_lock);
    bool solved = deadline < INFINITY ? solve_in_child(&cbc, program, start, most_branches, deadline, answer, size)
                                      : solve_here(&cbc, program, start, most_branches, INFINITY, answer);
    pthread_mutex_unlock(&solver_lock);
    return solved ? answer : NULL;
}
