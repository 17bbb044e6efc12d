/* For code that passes floats in core registers: the linker sends its calls here, as the C library expects VFP's. */
#define WRAP(T, name, parameters, arguments)                                                                           \
    T __real_##name parameters;                                                                                        \
    __attribute__((pcs("aapcs"))) T __wrap_##name parameters {                                                         \
        return __real_##name arguments;                                                                                \
    }
#define UNARY(name) WRAP(double, name, (double a), (a)) WRAP(float, name##f, (float a), (a))
#define BINARY(name) WRAP(double, name, (double a, double b), (a, b)) WRAP(float, name##f, (float a, float b), (a, b))

UNARY(sqrt)
UNARY(floor)
UNARY(ceil)
UNARY(round)
UNARY(roundeven)
UNARY(trunc)
UNARY(rint)
UNARY(nearbyint)
BINARY(fmod)
BINARY(fmin)
BINARY(fmax)
BINARY(fminimum)
BINARY(fmaximum)
WRAP(double, fma, (double a, double b, double c), (a, b, c))
WRAP(float, fmaf, (float a, float b, float c), (a, b, c))
