/* eqsel's pass in LLVM's code generator. It runs just ahead of SelectionDAG, which skips what it has selected. */
#pragma once
#include "llvm/host.h"

/* Whoever does the selecting for one module. */
typedef struct {
    /* True if it has built the function. Otherwise the function is LLVM's, as if the pass had not run. */
    bool (*select)(void *context, host_function *host);
    /* Optional: the module is done. False fails the compilation. */
    bool (*finish)(void *context, const char *module_name, diag *error);
    /* Optional: the pass is gone. */
    void (*release)(void *context);
    void *context;
    bool chooses_induction; /* it runs that pass, so LLVM need not reduce the strength of its loops */
    /* Optional: it skips that pass in this function after all. */
    bool (*leaves_induction)(void *context, const char *function);
} host_client;

/* A function can be imported only once. While a client has it in hand, this lends `use` a fresh one, which must not be
 * built. */
void host_rehearse(host_function *host, void (*use)(void *context, host_function *fresh), void *context);

/* Both go to whatever shows the diagnostics of LLVM's user, with the function's place in the source. */
void host_report_error(host_function *host, const char *message);
void host_remark_fallback(host_function *host, const char *reason);

/* The plugin's side, which it defines: gives false to leave code for this triple alone. Threads call it at once. */
bool plugin_client(const char *triple, host_client *client);
