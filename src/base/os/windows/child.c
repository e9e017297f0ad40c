#include "base/os/child.h"

#include <ctype.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/os/windows/win32.h"

/* In characters, with the final NUL. */
enum { LINE_LENGTH_MAX = 32767 };

/* What a shell on Linux shows for a program that cannot run, is missing, or was killed. */
enum { CANNOT_RUN_CODE = 126, MISSING_CODE = 127, TERMINATED_CODE = 143 };

static HANDLE handle_of(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr)
}

int native_child_stream(int *file) {
    return file_open_temporary(file, path_of_temporary_folder());
}

/* A program splits its own command line. By the rules of Microsoft's C library, backslashes are
 * plain except before a quote, where each pair is one and an odd one makes the quote plain. */
static char *put_word(char *end, const char *word) {
    if (*word && !strpbrk(word, " \t\n\v\"*?"))
        return stpcpy(end, word);
    *end++ = '"';
    for (size_t backslashes = 0;; word++) {
        if (*word == '"' || !*word) {
            size_t more = backslashes + (*word == '"');
            end = (char *)memset(end, '\\', more) + more;
        }
        if (!*word)
            return stpcpy(end, "\"");
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *end++ = *word;
    }
}

static int join_words(wchar_t line[LINE_LENGTH_MAX], const char *const *words) {
    size_t bytes = 1;
    for (const char *const *word = words; *word; word++)
        bytes += 2 * strlen(*word) + 3;
    char *text = calloc(bytes, 1), *end = text;
    if (!text)
        return ENOMEM;
    for (const char *const *word = words; *word; word++)
        end = put_word(stpcpy(end, word == words ? "" : " "), *word);
    bool fits = MultiByteToWideChar(CP_UTF8, 0, text, -1, line, LINE_LENGTH_MAX);
    free(text);
    return fits ? 0 : E2BIG;
}

/* An environment is a run of NAME=VALUE strings, and then an empty one. */
static size_t environment_length(const wchar_t *environment) {
    const wchar_t *end = environment;
    while (*end)
        end += wcslen(end) + 1;
    return (size_t)(end - environment);
}

/* Of two NAME=VALUE strings. The names of the drives' working folders start with "=". */
static int compare_names(const wchar_t *a, const wchar_t *b) {
    int length_a = 1 + (int)wcscspn(a + 1, L"="), length_b = 1 + (int)wcscspn(b + 1, L"=");
    return CompareStringOrdinal(a, length_a, b, length_b, TRUE) - CSTR_EQUAL;
}

/* Windows wants an environment sorted by name. This one has room for the setting. */
static void put_setting(wchar_t *environment, const wchar_t *setting) {
    wchar_t *place = environment;
    while (*place && compare_names(place, setting) < 0)
        place += wcslen(place) + 1;
    bool replaces = *place && compare_names(place, setting) == 0;
    const wchar_t *rest = replaces ? place + wcslen(place) + 1 : place;
    wmemmove(place + wcslen(setting) + 1, rest, environment_length(rest) + 1);
    wcscpy(place, setting);
}

/* This process's environment with the settings, or NULL. The caller frees it. */
static wchar_t *make_environment(const char *const *settings, size_t count) {
    wchar_t *own = GetEnvironmentStringsW();
    if (!own)
        return NULL;
    size_t length = environment_length(own), room = length + 2;
    for (size_t i = 0; i < count; i++)
        room += strlen(settings[i]) + 1;
    wchar_t *environment = calloc(2 * room, sizeof *environment);
    if (environment) {
        wchar_t *setting = environment + room;
        wmemcpy(environment, own, length);
        for (size_t i = 0; i < count; i++)
            if (MultiByteToWideChar(CP_UTF8, 0, settings[i], -1, setting, (int)room))
                put_setting(environment, setting);
    }
    FreeEnvironmentStringsW(own);
    return environment;
}

/* A job object holds a process and all that it starts, and ends them if milu is killed. One
 * that crashes ends at once, and waits for no dialog. */
static HANDLE make_job(HANDLE process) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    DWORD flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    if (job &&
        !(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
          AssignProcessToJobObject(job, process))) {
        CloseHandle(job);
        return NULL;
    }
    return job;
}

struct launch_request {
    struct wide_path program;
    wchar_t line[LINE_LENGTH_MAX];
    wchar_t *environment;
    bool in_job;
};

/* The child inherits its three streams and no other handle. */
static int create_process(struct native_child *child, struct launch_request *request) {
    HANDLE streams[CHILD_STREAMS];
    for (int i = 0; i < CHILD_STREAMS; i++) {
        streams[i] = descriptor_get(child->streams[i]).handle;
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    uint64_t attributes[32];
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = streams[0],
                                              .hStdOutput = streams[1],
                                              .hStdError = streams[2]},
                              .lpAttributeList = (void *)attributes};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0,
                                           &(SIZE_T){sizeof attributes}))
        return win32_check(false);
    PROCESS_INFORMATION started = {0};
    int error = win32_check(
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, sizeof streams, NULL, NULL) &&
        CreateProcessW(request->program.text, request->line, NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       request->environment, NULL, &startup.StartupInfo, &started));
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (error)
        return error;
    child->process = (intptr_t)started.hProcess;
    child->group = request->in_job ? (intptr_t)make_job(started.hProcess) : 0;
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return 0;
}

/* A program finds its own files by its path, and few can read one with the prefix. */
static int locate(struct wide_path *program, const char *name) {
    struct path path;
    if (!win32_find_program(&path, name))
        return native_is_readable(name) ? ENOEXEC : ENOENT;
    int error = wide_path_make(program, FOLDER_WORKING, path.text);
    if (!error && wcslen(program->text) < MAX_PATH)
        MultiByteToWideChar(CP_UTF8, 0, wide_path_text(program->text).text, -1, program->text,
                            MAX_PATH);
    return error;
}

static int start(struct native_child *child, const char *const *settings, const char *const *words,
                 bool in_job) {
    struct launch_request *request = calloc(1, sizeof *request);
    if (!request)
        return ENOMEM;
    request->in_job = in_job;
    request->environment = make_environment(settings, (size_t)(words - settings));
    int error = !request->environment ? ENOMEM : !*words ? ENOENT : 0;
    if (!error)
        error = locate(&request->program, words[0]);
    if (!error)
        error = join_words(request->line, words);
    if (!error)
        error = create_process(child, request);
    free(request->environment);
    free(request);
    return error;
}

/* Windows has no env, so its work is done here. That includes its report of a missing program. */
int native_child_start(struct native_child *child, const struct child_request *request) {
    const char *const *words = request->words;
    if (strcmp(words[0], "env") != 0)
        return start(child, words, words, request->end_descendants);
    const char *const *settings = ++words;
    while (*words && strchr(*words, '='))
        words++;
    int error = start(child, settings, words, request->end_descendants);
    if (!error)
        return 0;
    struct path text = path_format("'%s': %s\n", *words ? *words : "", strerror(error));
    child->code = error == ENOENT ? MISSING_CODE : CANNOT_RUN_CODE;
    return file_write_at(child->streams[2], text.text, strlen(text.text), 0);
}

bool native_child_is_running(const struct native_child *child) {
    return child->process && WaitForSingleObject(handle_of(child->process), 0) == WAIT_TIMEOUT;
}

/* There is no way to ask one process of a console to stop. */
void native_child_stop(const struct native_child *child, bool force) {
    (void)force;
    if (child->group)
        TerminateJobObject(handle_of(child->group), TERMINATED_CODE);
    else
        TerminateProcess(handle_of(child->process), TERMINATED_CODE);
}

/* A crash ends a process with the code of its exception. */
static int shell_code(DWORD code) {
    enum { INTERRUPTED = 2, ILLEGAL = 4, ABORTED = 6, ARITHMETIC = 8, BAD_ADDRESS = 11 };
    enum { SIGNALLED = 128 };
    switch (code) {
    case STATUS_CONTROL_C_EXIT:
        return SIGNALLED + INTERRUPTED;
    case STATUS_ACCESS_VIOLATION:
    case STATUS_STACK_OVERFLOW:
        return SIGNALLED + BAD_ADDRESS;
    case STATUS_ILLEGAL_INSTRUCTION:
        return SIGNALLED + ILLEGAL;
    case STATUS_INTEGER_DIVIDE_BY_ZERO:
        return SIGNALLED + ARITHMETIC;
    case STATUS_DLL_NOT_FOUND:
        return MISSING_CODE;
    default:
        return code > INT_MAX ? SIGNALLED + ABORTED : (int)code;
    }
}

int native_child_finish(const struct native_child *child) {
    DWORD code = (DWORD)child->code;
    if (child->process) {
        GetExitCodeProcess(handle_of(child->process), &code);
        CloseHandle(handle_of(child->process));
    }
    if (child->group)
        CloseHandle(handle_of(child->group));
    return shell_code(code);
}

/* Quotes of either kind group words, and a backslash is plain, as paths need. The words follow
 * their list in one block. */
bool child_split_words(struct child_words *words, const char *line) {
    size_t most = strlen(line) + 1;
    *words = (struct child_words){.words = calloc(most, sizeof(char *) + 1)};
    if (!words->words)
        return false;
    char *end = (char *)(words->words + most), quote = 0;
    bool in_word = false, plain = true;
    for (; *line; line++) {
        if (!quote && isspace((unsigned char)*line)) {
            end += in_word;
            in_word = false;
            continue;
        }
        if (!in_word)
            words->words[words->count++] = end;
        in_word = true;
        plain &= quote || !strchr("|&;<>", *line);
        if (quote ? *line == quote : *line == '"' || *line == '\'')
            quote = quote ? 0 : *line;
        else
            *end++ = *line;
    }
    if (plain && !quote)
        return true;
    child_free_words(words);
    return false;
}

void child_free_words(struct child_words *words) {
    free(words->words);
}
