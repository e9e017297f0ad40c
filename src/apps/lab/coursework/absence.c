#include "apps/lab/coursework/absence.h"

#include <string.h>

static const char *const install_mpi[LANGUAGES] = {
    "install MPI (on Debian or Ubuntu, libopenmpi-dev and openmpi-bin), and use scripts/run lab "
    "in milu's sources",
    "请安装 MPI（Debian 或 Ubuntu 上为 libopenmpi-dev 和 openmpi-bin），再在 milu 的源码目录中运行 "
    "scripts/run lab"};
static const char *const use_linux[LANGUAGES] = {"run the lab on Linux, as under WSL",
                                                 "请在 Linux（如 WSL）上运行本实验"};
static const char *const allow_root[LANGUAGES] = {
    "run as an ordinary user, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "请改用普通用户，或设置 OMPI_ALLOW_RUN_AS_ROOT=1 和 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"};
static const char *const try_launcher[LANGUAGES] = {
    "try 'mpirun -n 2 milu-mpi estimate leibniz' by hand, or name another --launcher",
    "请手动运行 mpirun -n 2 milu-mpi estimate leibniz 排查，或用 --launcher 指定其他启动命令"};
static const char *const build_with_cuda[LANGUAGES] = {
    "with an NVIDIA GPU, install its driver and the CUDA toolkit, and use scripts/run lab",
    "如有 NVIDIA 显卡，请安装驱动和 CUDA 工具包，再运行 scripts/run lab"};
static const char *const install_cuda[LANGUAGES] = {"with an NVIDIA GPU, install its driver",
                                                    "如有 NVIDIA 显卡，请安装驱动"};
static const char *const build_with_opencl[LANGUAGES] = {
    "install opencl-c-headers, and use scripts/run lab",
    "请安装 opencl-c-headers，再运行 scripts/run lab"};
static const char *const install_opencl[LANGUAGES] = {
    "install your GPU's OpenCL driver, or on Linux pocl-opencl-icd for the CPU",
    "请安装显卡的 OpenCL 驱动（Linux 上可用 pocl-opencl-icd 在 CPU 上运行）"};
static const char *const see_devices[LANGUAGES] = {"milu devices says what to do",
                                                   "处理办法见 milu devices 的输出"};

static const struct {
    const char *phrase, *chinese;
    const char *const *remedy;
} causes[] = {
    {"milu-mpi was not found", "没有找到 milu-mpi", install_mpi},
    {"mpirun was not found", "没有找到 mpirun", install_mpi},
    {"no milu-mpi for Windows", "Windows 上没有 milu-mpi", use_linux},
    {"to run as root", "mpirun 拒绝以 root 身份运行", allow_root},
    {"built without CUDA", "编译 milu 时没有 CUDA", build_with_cuda},
    {"no NVIDIA driver", "没有安装 NVIDIA 驱动", install_cuda},
    {"finds no card", "NVIDIA 驱动没有找到显卡", see_devices},
    {"built without OpenCL", "编译 milu 时没有 OpenCL", build_with_opencl},
    {"no libOpenCL", "没有安装 OpenCL 运行库", install_opencl},
    {"no OpenCL.dll", "没有安装 OpenCL 运行库", install_opencl},
    {"no OpenCL driver", "没有可用的 OpenCL 设备", install_opencl},
    {"has no doubles", "OpenCL 设备不支持双精度", install_opencl},
};

struct absence absence_explain(enum model model, const char *message, enum language language) {
    int length = (int)strcspn(message, ";");
    length -= length > 0 && message[length - 1] == '.';
    struct absence absence = {label_of("%.*s", length, message),
                              (model == MODEL_MPI ? try_launcher : see_devices)[language]};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        if (!strstr(absence.cause.text, causes[i].phrase))
            continue;
        absence.remedy = causes[i].remedy[language];
        if (language == LANGUAGE_CHINESE)
            absence.cause = label_of("%s", causes[i].chinese);
        break;
    }
    return absence;
}
