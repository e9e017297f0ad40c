package milu

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const fifty = "3.14159265358979323846264338327950288419716939937510"

var background = context.Background()

func newWorker(t testing.TB, options Options) *Worker {
	w, err := NewWorker(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func expect[T comparable](t *testing.T, got, want T, err error) {
	t.Helper()
	if err != nil || got != want {
		t.Errorf("got %v and error %v, want %v", got, err, want)
	}
}

func expectError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want %v with %q", err, kind, text)
	}
}

func TestResults(t *testing.T) {
	w := newWorker(t, Options{"base": "16", "threads": "3"})
	text, err := w.Digits(background, 8)
	expect(t, text, "3.243f6a88", err)

	expect(t, w.Set("base", "") == nil, true, nil)
	var streamed strings.Builder
	err = w.Stream(background, &streamed, 1000)
	expect(t, w.Fact("hash61"), "989907357433747996", err)
	path := filepath.Join(t.TempDir(), "pi.txt")
	err = w.WriteFile(background, path, 1000)
	written, _ := os.ReadFile(path)
	expect(t, string(written), streamed.String(), err)
	expect(t, streamed.String()[:52], fifty, nil)

	text, err = w.At(background, 722, 16)
	expect(t, text, "e0b4482a48420046", err)
	value, err := w.Estimate(background, "halton", 16000)
	expect(t, value, 3.1425, err)
	devices, err := Devices()
	expect(t, devices[0].ID, "cpu", err)
}

func TestConstants(t *testing.T) {
	w := newWorker(t, Options{"constant": "sqrt1000000000"})
	text, err := w.Digits(background, 4)
	expect(t, text, "31622.7766", err)
	_, err = w.At(background, 1, 4)
	expectError(t, err, ErrInvalid, "only pi")
	expect(t, w.Set("formula", "second") == nil, true, nil)
	_, err = w.Digits(background, 4)
	expectError(t, err, ErrInvalid, "no second formula")
	expectError(t, w.Set("constant", "log1"), ErrInvalid, "from 2 to 10^9")
	expect(t, w.Set("constant", "log2") == nil, true, nil)
	text, err = w.Digits(background, 12)
	expect(t, text, "0.693147180559", err)
	expect(t, w.Fact("constant"), "log2", nil)
}

func TestErrors(t *testing.T) {
	_, err := NewWorker(Options{"colour": "red"})
	expectError(t, err, ErrInvalid, "not an option")
	w := newWorker(t, nil)
	_, err = w.Digits(background, 0)
	expectError(t, err, ErrInvalid, "ask for 1 to")
	_, err = w.Digits(background, math.MaxUint64)
	expectError(t, err, ErrNoMemory, "digits")
	expectError(t, w.WriteFile(background, "/dev/null/pi", 1), ErrIO, "/dev/null/pi")
	expectError(t, w.WriteFile(background, "a\x00b", 1), ErrInvalid, "NUL")
	reader, writer := io.Pipe()
	reader.Close()
	expectError(t, w.Stream(background, writer, 9), io.ErrClosedPipe, "")
	_, err = newWorker(t, Options{"device": "gpu:9999"}).Digits(background, 1)
	expectError(t, err, ErrDevice, "")
	w.Close()
	_, err = w.Digits(background, 1)
	expectError(t, err, ErrInvalid, "closed")
}

func TestCancellation(t *testing.T) {
	w := newWorker(t, Options{"threads": "1"})
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	w.Progress = func(string, float64) { cancel() }
	_, err := w.At(ctx, 1e13, 16) // would take days
	expectError(t, err, context.Canceled, "")
	text, err := w.Digits(background, 50)
	expect(t, text, fifty, err)
}

func TestPanicInCallback(t *testing.T) {
	w := newWorker(t, nil)
	w.Progress = func(string, float64) { panic("mine") }
	defer func() {
		expect(t, recover() == "mine", true, nil)
		w.Progress = nil
		text, err := w.Digits(background, 50)
		expect(t, text, fifty, err)
	}()
	w.Digits(background, 50)
}

func TestGoroutines(t *testing.T) {
	workers := []*Worker{newWorker(t, nil), newWorker(t, nil)}
	var group sync.WaitGroup
	for count := 1; count <= 50; count++ {
		group.Add(1)
		go func(count int) {
			defer group.Done()
			text, err := workers[count%2].Digits(background, uint64(count))
			expect(t, text, fifty[:count+2], err)
		}(count)
	}
	group.Wait()
}
