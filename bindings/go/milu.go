// Package milu computes checked digits of pi and other constants, and the arithmetic of huge
// integers, on CPU and GPU, by calling libmilu.
//
// Every computation takes a context.Context, and stops with its error when it is done.
package milu

// #include "callbacks.h"
import "C"

import (
	"context"
	"io"
	"math"
	"runtime/cgo"
	"unsafe"
)

// A Device is something to compute on.
type Device struct {
	ID          string // a value for the "device" option: "cpu", "gpu:0", "opencl:0"
	Name        string
	MemoryBytes uint64
	Processors  uint64
}

// Version returns the library's version.
func Version() string {
	return C.GoString(C.milu_version())
}

// Digits returns the integer part, a point and count digits.
func (w *Worker) Digits(ctx context.Context, count uint64) (string, error) {
	// Go ends the program when its own allocation fails, so C makes this one.
	var text unsafe.Pointer
	size := C.size_t(count + C.MILU_DIGITS_EXTRA)
	if count < math.MaxInt {
		text = C.calloc(size, 1)
	}
	if text == nil {
		return "", &Error{ErrNoMemory, "no room for that many digits; use WriteFile"}
	}
	defer C.free(text)
	err := w.run(ctx, func() C.milu_status {
		return C.milu_digits(w.handle, (*C.char)(text), size, C.uint64_t(count))
	})
	if err != nil {
		return "", err
	}
	return C.GoString((*C.char)(text)), nil
}

// WriteFile writes the text of Digits to a file, which appears only when it is whole.
func (w *Worker) WriteFile(ctx context.Context, path string, count uint64) error {
	name, err := cText(path)
	if err != nil {
		return err
	}
	return w.run(ctx, func() C.milu_status {
		return C.milu_digits_to_file(w.handle, name, C.uint64_t(count))
	})
}

// Stream writes the text of Digits to out. It is checked only if the result is nil.
func (w *Worker) Stream(ctx context.Context, out io.Writer, count uint64) error {
	return w.run(ctx, func() C.milu_status {
		w.out = out
		self := cgo.NewHandle(w)
		defer self.Delete()
		return C.stream_digits(w.handle, C.uintptr_t(self), C.uint64_t(count))
	})
}

// At returns up to 256 hex digits from a position, where 1 is the first after the point.
func (w *Worker) At(ctx context.Context, position, count uint64) (string, error) {
	var hex [C.MILU_AT_MAX + 1]C.char
	err := w.run(ctx, func() C.milu_status {
		return C.milu_at(w.handle, &hex[0], C.size_t(len(hex)), C.uint64_t(position), C.uint64_t(count))
	})
	return C.GoString(&hex[0]), err
}

// Estimate returns pi by "leibniz", "midpoint", "trapezoid", "montecarlo" or "halton".
func (w *Worker) Estimate(ctx context.Context, method string, terms uint64) (float64, error) {
	name, err := cText(method)
	if err != nil {
		return 0, err
	}
	var value C.double
	err = w.run(ctx, func() C.milu_status {
		return C.milu_estimate(w.handle, &value, name, C.uint64_t(terms))
	})
	return float64(value), err
}

// Devices lists the CPU, then CUDA cards, then OpenCL devices.
func Devices() ([]Device, error) {
	w, err := NewWorker(nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	var count C.size_t
	if err := w.failure(C.milu_devices(w.handle, nil, 0, &count)); err != nil {
		return nil, err
	}
	records := make([]C.milu_device, count)
	if err := w.failure(C.milu_devices(w.handle, &records[0], count, &count)); err != nil {
		return nil, err
	}
	devices := make([]Device, len(records))
	for i := range records {
		r := &records[i]
		devices[i] = Device{C.GoString(&r.id[0]), C.GoString(&r.name[0]), uint64(r.memory_bytes), uint64(r.processors)}
	}
	return devices, nil
}
