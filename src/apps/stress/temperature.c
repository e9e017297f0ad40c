/* A card's temperature comes from NVML, which is part of the driver and so is loaded at run time.
 * NVML and CUDA number the cards differently, but agree on the bus address. */
#include "apps/stress/temperature.h"
#include "base/os/library.h"

#include "base/cuda/api.h"

enum { NVML_SUCCESS = 0, NVML_TEMPERATURE_GPU = 0 };

double temperature_of_card(int index) {
    void *library = library_open(LIBRARY_NVML);
    int (*start)(void) = library_function(library, "nvmlInit_v2");
    int (*stop)(void) = library_function(library, "nvmlShutdown");
    int (*find)(const char *, void **) =
        library_function(library, "nvmlDeviceGetHandleByPciBusId_v2");
    int (*measure)(void *, int, unsigned *) = library_function(library, "nvmlDeviceGetTemperature");
    double celsius = NAN;
    if (start && stop && find && measure && start() == NVML_SUCCESS) {
        char address[32];
        void *card;
        unsigned degrees;
        if (cuda_api->bus_address(address, sizeof address, index) == CUDA_OK &&
            find(address, &card) == NVML_SUCCESS &&
            measure(card, NVML_TEMPERATURE_GPU, &degrees) == NVML_SUCCESS)
            celsius = degrees;
        stop();
    }
    return celsius;
}
