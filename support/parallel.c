#include "support/parallel.h"

#include <pthread.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

typedef struct {
    const parallel_job *job;
    pthread_mutex_t lock;
    uint32_t started, done;
} queue;

static void *work(void *context) {
    queue *tasks = context;
    const parallel_job *job = tasks->job;
    pthread_mutex_lock(&tasks->lock);
    while (tasks->started < job->count) {
        uint32_t index = tasks->started++;
        pthread_mutex_unlock(&tasks->lock);
        job->task(job->context, index);
        pthread_mutex_lock(&tasks->lock);
        if (job->progress)
            job->progress(job->context, ++tasks->done, job->count);
    }
    pthread_mutex_unlock(&tasks->lock);
    return NULL;
}

void parallel_run(const parallel_job *job) {
    queue tasks = {.job = job, .lock = PTHREAD_MUTEX_INITIALIZER};
    long wanted = job->threads ? (long)job->threads : sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t helpers[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < wanted && started + 1 < job->count && started < MOST_THREADS &&
           pthread_create(&helpers[started], NULL, work, &tasks) == 0)
        started++;
    work(&tasks);
    while (started)
        pthread_join(helpers[--started], NULL);
}
