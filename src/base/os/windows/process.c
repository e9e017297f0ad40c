#include "base/os/process.h"

#include <fcntl.h>
#include <io.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/os/windows/win32.h"

struct start {
    main_function *run;
    int argc;
    char **argv;
};

/* msvcrt's own start-up call, which no header declares. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expand_wildcards,
                   int *new_mode);

/* The arguments of main are in the ANSI code page, which lacks most characters. */
static bool read_arguments(struct start *start) {
    wchar_t **wide, **environment;
    if (__wgetmainargs(&start->argc, &wide, &environment, false, &(int){0}) != 0)
        return false;
    start->argv = calloc((size_t)start->argc + 1, sizeof *start->argv);
    for (int i = 0; start->argv && i < start->argc; i++) {
        int bytes = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        start->argv[i] = malloc((size_t)bytes);
        if (!start->argv[i])
            return false;
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, start->argv[i], bytes, NULL, NULL);
    }
    return start->argv != NULL;
}

static bool write_to_console(int file, const char *text, int bytes) {
    wchar_t *wide = calloc((size_t)bytes + 1, sizeof *wide);
    bool written =
        wide && WriteConsoleW(descriptor_get(file).handle, wide,
                              (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, bytes, wide, bytes),
                              &(DWORD){0}, NULL);
    free(wide);
    return written;
}

static bool write_whole(FILE *stream, const char *text, int bytes) {
    int file = _fileno(stream);
    if ((stream == stdout || stream == stderr) && _isatty(file) && file_is_terminal(file))
        return fflush(stream) == 0 && write_to_console(file, text, bytes);
    if (stream == stderr)
        return _write(file, text, (unsigned)bytes) == bytes;
    return fwrite(text, 1, (size_t)bytes, stream) == (size_t)bytes;
}

/* Replaces the function behind MinGW's printf and fprintf, which puts one byte at a time. Without a
 * buffer each would be a call of the system, and the console would get characters in pieces. */
int __mingw_vfprintf(FILE *stream, const char *format, va_list arguments) {
    char *text;
    int bytes = vasprintf(&text, format, arguments);
    if (bytes < 0)
        return bytes;
    bool written = bytes == 0 || write_whole(stream, text, bytes);
    free(text);
    return written ? bytes : EOF;
}

static UINT first_code_page;

static void restore_code_page(void) {
    SetConsoleOutputCP(first_code_page);
}

/* The console outlives the program, and the others of a pipeline share it. So only the one that
 * changed the code page puts it back, and escape sequences stay on, as they harm nobody. */
static void prepare_console(int file) {
    HANDLE screen = descriptor_get(file).handle;
    DWORD mode, wanted = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    if (!GetConsoleMode(screen, &mode))
        return;
    SetConsoleMode(screen, (mode | wanted) & ~(DWORD)DISABLE_NEWLINE_AUTO_RETURN);
    first_code_page = GetConsoleOutputCP();
    if (first_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

static void prepare_streams(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (!file_is_terminal(FILE_STDERR)) /* where msvcrt would hold a log back */
        setvbuf(stderr, NULL, _IONBF, 0);
    prepare_console(file_is_terminal(FILE_STDERR) ? FILE_STDERR : FILE_STDOUT);
}

/* After a double click the program has a console to itself, which would close with it. */
static void hold_own_window(void) {
    if (!file_is_terminal(FILE_STDIN) || !file_is_terminal(FILE_STDERR) ||
        GetConsoleProcessList((DWORD[2]){0}, 2) != 1)
        return;
    fputs("\nmilu takes commands. Open a terminal in its folder, and type: .\\milu digits 1m\n"
          "Press Enter to close this window.",
          stderr);
    getchar();
}

static void run_and_exit(void *self) {
    const struct start *start = self;
    float_state_enter_default(&(struct float_state){0});
    int code = start->run(start->argc, start->argv);
    if (start->argc == 1)
        hold_own_window();
    exit(code);
}

void process_main(main_function *run, int argc, char **argv) {
    static struct spare_stack stack;
    struct start start = {run, argc, argv};
    SetErrorMode(SEM_FAILCRITICALERRORS); /* no dialog for an empty drive, or a child's lost DLL */
    prepare_streams();
    large_pages_enable();
    if (read_arguments(&start))
        stack_run(&stack, run_and_exit, &start);
    fputs("milu: there is no memory to start in; close other programs\n", stderr);
    exit(3);
}
