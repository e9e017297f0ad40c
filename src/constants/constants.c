#include "constants/constants.h"

#include <string.h>

static const struct constant *const constants[] = {&constant_pi, &constant_sqrt2, &constant_zeta3};

const struct constant *constant_named(const char *name) {
    for (size_t i = 0; i < sizeof constants / sizeof(const struct constant *); i++)
        if (strcmp(constants[i]->name, name) == 0)
            return constants[i];
    return NULL;
}
