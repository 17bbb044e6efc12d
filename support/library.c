#include "support/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *soname, const char *const *names, void *table, diag *error) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && names[i]; i++) {
        void *function = dlsym(library, names[i]);
        memcpy((char *)table + i * sizeof function, (const void *)&function, sizeof function);
        if (!function)
            library = NULL;
    }
    return library || diag_fail(error, "cannot load a library that this needs: %s", dlerror());
}
