package milu

// #cgo pkg-config: milu
// #include "callbacks.h"
import "C"

import (
	"context"
	"io"
	"runtime"
	"runtime/cgo"
	"strings"
	"sync"
	"unsafe"
)

// Options are the command line's flags without their dashes, such as
// Options{"device": "gpu:1", "memory": "6GB"}.
type Options map[string]string

// A Worker holds options and cached tables. Calls on one Worker take turns; different Workers run
// at once. Close it to end its threads and free its memory.
type Worker struct {
	// Progress, if set, gets the phase and the share done. It must not call the Worker.
	Progress func(phase string, done float64)

	mutex  sync.Mutex
	handle *C.milu_context

	// Of the running call
	out      io.Writer
	outErr   error
	panicked any
}

var errClosed = &Error{ErrInvalid, "the worker is closed"}

// cText returns text as C takes it, in memory that Go owns.
func cText(text string) (*C.char, error) {
	if strings.ContainsRune(text, 0) {
		return nil, &Error{ErrInvalid, "a string has a NUL character"}
	}
	return (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0])), nil
}

// NewWorker makes a Worker. The options may be nil.
func NewWorker(options Options) (*Worker, error) {
	w := &Worker{handle: C.milu_create()}
	if w.handle == nil {
		return nil, &Error{ErrNoMemory, "no memory for a worker"}
	}
	runtime.SetFinalizer(w, (*Worker).Close)
	for name, value := range options {
		if err := w.Set(name, value); err != nil {
			w.Close()
			return nil, err
		}
	}
	return w, nil
}

// Close waits for any running call, and frees the Worker. It always returns nil.
func (w *Worker) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	C.milu_destroy(w.handle)
	w.handle = nil
	return nil
}

// Set changes an option. An empty value restores its default.
func (w *Worker) Set(name, value string) error {
	cName, err := cText(name)
	if err != nil {
		return err
	}
	var cValue *C.char
	if value != "" {
		if cValue, err = cText(value); err != nil {
			return err
		}
	}
	return w.run(context.Background(), func() C.milu_status {
		return C.milu_set(w.handle, cName, cValue)
	})
}

// Fact returns a fact about the latest computation, such as "hash61", or "" if it has no such one.
func (w *Worker) Fact(name string) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	cName, err := cText(name)
	if err != nil || w.handle == nil {
		return ""
	}
	return C.GoString(C.milu_fact(w.handle, cName))
}

func (w *Worker) failure(status C.milu_status) error {
	if status == C.MILU_OK {
		return nil
	}
	return &Error{Status(status), C.GoString(C.milu_message(w.handle))}
}

// watch cancels the running call once ctx is done. The result ends the watch, and waits for that.
func (w *Worker) watch(ctx context.Context) (stop func()) {
	if ctx.Done() == nil {
		return func() {}
	}
	ended := make(chan struct{})
	go func() {
		select {
		case <-ctx.Done():
			C.milu_cancel(w.handle)
			<-ended
		case <-ended:
		}
	}()
	return func() { ended <- struct{}{} }
}

// ready tells whether a call may start. If not, run gives the reason.
func (w *Worker) ready(ctx context.Context) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.handle != nil && ctx.Err() == nil
}

func (w *Worker) run(ctx context.Context, call func() C.milu_status) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.handle == nil {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	w.outErr, w.panicked = nil, nil
	self := cgo.NewHandle(w)
	defer self.Delete()
	C.report_progress(w.handle, C.uintptr_t(self))
	C.milu_resume(w.handle)
	defer w.watch(ctx)()

	status := call()
	switch {
	case w.panicked != nil:
		panic(w.panicked)
	case w.outErr != nil:
		return w.outErr
	case status == C.MILU_CANCELLED:
		return ctx.Err()
	}
	return w.failure(status)
}
