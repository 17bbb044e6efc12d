#include "extract/solver.h"

#include "support/clock.h"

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

/* CBC keeps state in globals. */
static pthread_mutex_t solver_lock = PTHREAD_MUTEX_INITIALIZER; // NOLINT(*-avoid-non-const-global-variables)

static void load(Cbc_Model *model, const binary_program *program) {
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
    Cbc_loadProblem(model, (int)program->column_count, (int)program->row_most.count, starts, rows, factors,
                    program->least, program->most, program->costs,
                    ARENA_ARRAY(program->mem, double, program->row_most.count), program->row_most.items);
    for (uint32_t i = 0; i < program->column_count; i++)
        Cbc_setInteger(model, (int)i);
}

static void warm_start(Cbc_Model *model, const binary_program *program, const bool *start) {
    int *columns = ARENA_ARRAY(program->mem, int, program->column_count);
    double *values = ARENA_ARRAY(program->mem, double, program->column_count);
    for (uint32_t i = 0; i < program->column_count; i++) {
        columns[i] = (int)i;
        values[i] = start[i];
    }
    Cbc_setMIPStartI(model, (int)program->column_count, columns, values);
}

static bool solve_here(const binary_program *program, const bool *start, uint32_t most_branches, double seconds,
                       program_answer *answer) {
    Cbc_Model *model = Cbc_newModel();
    load(model, program);
    warm_start(model, program, start);
    Cbc_setLogLevel(model, 0);
    Cbc_setParameter(model, "log", "0");
    Cbc_setParameter(model, "slog", "0");
    Cbc_setParameter(model, "preprocess", "off");
    Cbc_setParameter(model, "cuts", "off");
    Cbc_setParameter(model, "heuristics", "off");
    Cbc_setParameter(model, "maxNodes", arena_printf(program->mem, "%u", most_branches));
    if (seconds < INFINITY) {
        Cbc_setParameter(model, "timeMode", "elapsed");
        Cbc_setParameter(model, "seconds", arena_printf(program->mem, "%.0fe-3", fmin(seconds, 1e7) * 1e3));
    }
    double deadline = clock_seconds() + seconds;
    Cbc_solve(model);
    const double *values = Cbc_bestSolution(model);
    if (values) {
        /* When time runs out in the first relaxation, CBC takes that for a proof. */
        bool in_time = clock_seconds() < deadline - 0.01;
        answer->branches = (uint32_t)Cbc_getNodeCount(model);
        answer->optimal = in_time && Cbc_isProvenOptimal(model);
        if (answer->optimal)
            answer->bound = Cbc_getObjValue(model);
        else if (in_time || answer->branches)
            answer->bound = Cbc_getBestPossibleObjValue(model);
        for (uint32_t i = 0; i < program->column_count; i++)
            answer->values[i] = values[i] > 0.5;
    }
    Cbc_deleteModel(model);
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
static bool solve_in_child(const binary_program *program, const bool *start, uint32_t most_branches, double deadline,
                           program_answer *answer, size_t size) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        double seconds = fmax(0.9 * (deadline - clock_seconds()), 0);
        _exit(!solve_here(program, start, most_branches, seconds, answer) || write(ends[1], answer, size) < 0);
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
    pthread_mutex_lock(&solver_lock);
    bool solved = deadline < INFINITY ? solve_in_child(program, start, most_branches, deadline, answer, size)
                                      : solve_here(program, start, most_branches, INFINITY, answer);
    pthread_mutex_unlock(&solver_lock);
    return solved ? answer : NULL;
}
