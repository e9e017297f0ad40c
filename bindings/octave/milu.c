/* The MEX function milu, for Octave and MATLAB. milu.m has its help.
 *
 * A MEX error does not return, and the interpreter frees only what came from mxMalloc. So the one
 * context is static, and the next call or unloading frees it. */
#include <math.h>
#include <milu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mex.h"

static milu_context *context;

/* The base option, which the text conversions take as an argument instead. */
static int base;

static void destroy_context(void) {
    milu_destroy(context);
    context = NULL;
}

static void check(milu_status status) {
    static const char *const ids[] = {
        [MILU_WRONG] = "milu:wrong",        [MILU_INVALID] = "milu:invalid",
        [MILU_NO_MEMORY] = "milu:noMemory", [MILU_IO] = "milu:io",
        [MILU_DEVICE] = "milu:device",      [MILU_CANCELLED] = "milu:cancelled",
        [MILU_CLOSED] = "milu:closed"};
    if (status != MILU_OK)
        mexErrMsgIdAndTxt(status < sizeof ids / sizeof *ids ? ids[status] : "milu:failed", "%s",
                          milu_message(context));
}

static void require(bool holds, const char *what, const char *must) {
    if (!holds)
        mexErrMsgIdAndTxt("milu:invalid", "%s must be %s", what, must);
}

static char *text_of(const mxArray *array, const char *what) {
    require(mxIsChar(array) && mxGetM(array) <= 1, what, "a row of characters");
    char *text = mxArrayToString(array);
    require(strlen(text) >= mxGetN(array), what, "free of NUL characters");
    return text;
}

static uint64_t count_of(const mxArray *array, const char *what) {
    require(mxIsNumeric(array) && !mxIsComplex(array) && mxGetNumberOfElements(array) == 1, what,
            "one real number");
    if (mxIsUint64(array))
        return *(const uint64_t *)mxGetData(array);
    double value = mxGetScalar(array);
    require(value >= 0 && value <= 0x1p53 && value == floor(value), what,
            "a whole number from 0 to 2^53");
    return (uint64_t)value;
}

static void set_option(const mxArray *name_array, const mxArray *value) {
    const char *name = text_of(name_array, "an option's name");
    char number[24];
    if (!mxIsChar(value))
        snprintf(number, sizeof number, "%llu", (unsigned long long)count_of(value, name));
    const char *text = mxIsChar(value) ? text_of(value, name) : number;
    check(milu_set(context, name, text));
    if (strcmp(name, "base") == 0)
        base = strcmp(text, "16") == 0 ? 16 : 10;
}

static void digits(mxArray **out, const mxArray **in) {
    uint64_t count = count_of(in[0], "the count");
    size_t size = count + MILU_DIGITS_EXTRA;
    char *text = size > count ? malloc(size) : NULL;
    if (!text)
        mexErrMsgIdAndTxt("milu:noMemory", "no room for that many digits; use 'write'");
    milu_status status = milu_digits(context, text, size, count);
    out[0] = mxCreateString(text);
    free(text);
    check(status);
}

static void write_file(mxArray **out, const mxArray **in) {
    (void)out;
    check(milu_digits_to_file(context, text_of(in[0], "the file"), count_of(in[1], "the count")));
}

static void at(mxArray **out, const mxArray **in) {
    char hex[MILU_AT_MAX + 1];
    check(milu_at(context, hex, sizeof hex, count_of(in[0], "the position"),
                  count_of(in[1], "the count")));
    out[0] = mxCreateString(hex);
}

static void estimate(mxArray **out, const mxArray **in) {
    double value = 0;
    check(milu_estimate(context, &value, text_of(in[0], "the method"), count_of(in[1], "terms")));
    out[0] = mxCreateDoubleScalar(value);
}

static size_t limbs_in(const mxArray *array) {
    require(mxIsUint64(array) && !mxIsComplex(array) && mxGetNumberOfDimensions(array) == 2 &&
                (mxGetM(array) <= 1 || mxGetN(array) <= 1),
            "each operand", "a uint64 vector of limbs; milu('fromtext', TEXT) makes one");
    return mxGetNumberOfElements(array);
}

static mxArray *create_limbs(size_t limbs) {
    return mxCreateNumericMatrix(1, (mwSize)limbs, mxUINT64_CLASS, mxREAL);
}

/* Drops leading zeros, so that equal numbers are equal vectors. Zero is one limb, since `if`
 * takes any comparison with an empty vector as false. */
static mxArray *trim(mxArray *number) {
    const uint64_t *limb = mxGetData(number);
    size_t limbs = mxGetN(number);
    while (limbs > 0 && limb[limbs - 1] == 0)
        limbs--;
    if (limbs == 0)
        return create_limbs(1);
    mxSetN(number, (mwSize)limbs);
    return number;
}

/* Not trimmed: callers rely on the product's m + n limbs. */
static void mul(mxArray **out, const mxArray **in) {
    size_t m = limbs_in(in[0]);
    size_t n = limbs_in(in[1]);
    out[0] = create_limbs(m + n);
    check(milu_mul(context, mxGetData(out[0]), mxGetData(in[0]), m, mxGetData(in[1]), n));
}

static void divrem(mxArray **out, const mxArray **in) {
    size_t m = limbs_in(in[0]);
    size_t n = limbs_in(in[1]);
    mxArray *quotient = create_limbs(m);
    mxArray *remainder = create_limbs(n);
    check(milu_divrem(context, mxGetData(quotient), m, mxGetData(remainder), mxGetData(in[0]), m,
                      mxGetData(in[1]), n));
    out[0] = trim(quotient);
    out[1] = trim(remainder);
}

static void sqrtrem(mxArray **out, const mxArray **in) {
    size_t limbs = limbs_in(in[0]);
    mxArray *root = create_limbs((limbs + 1) / 2);
    mxArray *remainder = create_limbs(limbs);
    check(milu_sqrtrem(context, mxGetData(root), mxGetData(remainder), mxGetData(in[0]), limbs));
    out[0] = trim(root);
    out[1] = trim(remainder);
}

static void to_text(mxArray **out, const mxArray **in) {
    size_t limbs = limbs_in(in[0]);
    size_t size = milu_text_size(limbs, base);
    char *text = mxMalloc(size);
    check(milu_to_text(context, text, size, NULL, mxGetData(in[0]), limbs, base));
    out[0] = mxCreateString(text);
}

static void from_text(mxArray **out, const mxArray **in) {
    const char *text = text_of(in[0], "the text");
    size_t length = strlen(text);
    size_t limbs = milu_text_limbs(length, base);
    mxArray *number = create_limbs(limbs);
    check(milu_from_text(context, mxGetData(number), limbs, text, length, base));
    out[0] = trim(number);
}

static void devices(mxArray **out, const mxArray **in) {
    (void)in;
    const char *fields[] = {"id", "name", "memory_bytes", "processors"};
    size_t count = 0;
    check(milu_devices(context, NULL, 0, &count));
    milu_device *list = mxCalloc(count, sizeof *list);
    check(milu_devices(context, list, count, &(size_t){0}));
    mxArray *result = mxCreateStructMatrix(1, (mwSize)count, 4, fields);
    for (mwIndex i = 0; i < (mwIndex)count; i++) {
        mxSetFieldByNumber(result, i, 0, mxCreateString(list[i].id));
        mxSetFieldByNumber(result, i, 1, mxCreateString(list[i].name));
        mxSetFieldByNumber(result, i, 2, mxCreateDoubleScalar((double)list[i].memory_bytes));
        mxSetFieldByNumber(result, i, 3, mxCreateDoubleScalar((double)list[i].processors));
    }
    out[0] = result;
}

enum { RESULTS_MAX = 2 };

static const struct command {
    const char *name, *usage;
    int operands, results;
    void (*run)(mxArray **out, const mxArray **in);
} commands[] = {
    {"digits", "milu('digits', COUNT, NAME, VALUE, ...)", 1, 1, digits},
    {"write", "milu('write', FILE, COUNT, NAME, VALUE, ...)", 2, 0, write_file},
    {"at", "milu('at', POSITION, COUNT, NAME, VALUE, ...)", 2, 1, at},
    {"estimate", "milu('estimate', METHOD, TERMS, NAME, VALUE, ...)", 2, 1, estimate},
    {"mul", "milu('mul', A, B, NAME, VALUE, ...)", 2, 1, mul},
    {"divrem", "[Q, R] = milu('divrem', A, D, NAME, VALUE, ...)", 2, 2, divrem},
    {"sqrtrem", "[S, R] = milu('sqrtrem', A, NAME, VALUE, ...)", 1, 2, sqrtrem},
    {"totext", "milu('totext', A, NAME, VALUE, ...)", 1, 1, to_text},
    {"fromtext", "milu('fromtext', TEXT, NAME, VALUE, ...)", 1, 1, from_text},
    {"devices", "milu('devices')", 0, 1, devices},
    {NULL, NULL, 0, 0, NULL},
};

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    const char *name = nrhs > 0 ? text_of(prhs[0], "the command") : "";
    const struct command *command = commands;
    while (command->name && strcmp(command->name, name) != 0)
        command++;
    require(command->name != NULL, "the command",
            "digits, write, at, estimate, mul, divrem, sqrtrem, totext, fromtext or devices");
    int options = nrhs - 1 - command->operands;
    require(options >= 0 && options % 2 == 0 && nlhs <= command->results, "the call",
            command->usage);

    mexAtExit(destroy_context);
    destroy_context();
    context = milu_create();
    if (!context)
        mexErrMsgIdAndTxt("milu:noMemory", "out of memory");
    base = 10;
    for (int i = nrhs - options; i < nrhs; i += 2)
        set_option(prhs[i], prhs[i + 1]);
    mxArray *out[RESULTS_MAX] = {NULL};
    command->run(out, prhs + 1);
    /* plhs has room for the results asked for, or for `ans` if that is none. */
    for (int i = 0; i < command->results && (i < nlhs || i == 0); i++)
        plhs[i] = out[i];
    destroy_context();
}
