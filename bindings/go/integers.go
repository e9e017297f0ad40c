package milu

// #include <milu.h>
//
// // Only C can see the bytes of a Go string without a copy.
// static milu_status from_go_string(milu_context *context, uint64_t *a, size_t a_limbs,
//                                   _GoString_ text, int base) {
//     return milu_from_text(context, a, a_limbs, _GoStringPtr(text), _GoStringLen(text), base);
// }
import "C"

import (
	"context"
	"fmt"
	"math/big"
	"unsafe"
)

type thresholds struct {
	mul, quoRem   float64 // area
	sqrtRem, text int     // limbs
	setString     int     // digits
}

// Below these sizes, a call into the library costs more than it saves, so math/big does the work.
// Bad operands go to the library at any size, to get its message. From BenchmarkShort.
var short = thresholds{mul: 200 * 200, quoRem: 100 * 100, sqrtRem: 8, text: 80, setString: 450}

// area counts the steps of long multiplication or division, in a type that cannot overflow.
func area(rows, columns int) float64 {
	return float64(rows) * float64(columns)
}

var one = big.NewInt(1)

func limbs(words []big.Word) *C.uint64_t {
	if len(words) == 0 {
		return nil
	}
	return (*C.uint64_t)(unsafe.Pointer(&words[0]))
}

func size[T any](items []T) C.size_t {
	return C.size_t(len(items))
}

// signed makes an Int that takes over the words.
func signed(words []big.Word, negative bool) *big.Int {
	z := new(big.Int).SetBits(words)
	if negative {
		z.Neg(z)
	}
	return z
}

// Mul returns a new a * b.
func (w *Worker) Mul(ctx context.Context, a, b *big.Int) (*big.Int, error) {
	x, y := a.Bits(), b.Bits()
	if area(len(x), len(y)) < short.mul && w.ready(ctx) {
		return new(big.Int).Mul(a, b), nil
	}
	product := make([]big.Word, len(x)+len(y))
	err := w.run(ctx, func() C.milu_status {
		return C.milu_mul(w.handle, limbs(product), limbs(x), size(x), limbs(y), size(y))
	})
	if err != nil {
		return nil, err
	}
	return signed(product, a.Sign() != b.Sign()), nil
}

// QuoRem returns new q and r with a = q*b + r, as big.Int's QuoRem does: q is truncated towards
// zero, so r has the sign of a. Division by zero is ErrInvalid.
func (w *Worker) QuoRem(ctx context.Context, a, b *big.Int) (q, r *big.Int, err error) {
	x, y := a.Bits(), b.Bits()
	quotientLimbs := 0
	if len(x) >= len(y) {
		quotientLimbs = len(x) - len(y) + 1
	}
	if len(y) > 0 && area(quotientLimbs, len(y)) < short.quoRem && w.ready(ctx) {
		q, r = new(big.Int).QuoRem(a, b, new(big.Int))
		return q, r, nil
	}
	quotient, remainder := make([]big.Word, quotientLimbs), make([]big.Word, len(y))
	err = w.run(ctx, func() C.milu_status {
		return C.milu_divrem(w.handle, limbs(quotient), size(quotient), limbs(remainder),
			limbs(x), size(x), limbs(y), size(y))
	})
	if err != nil {
		return nil, nil, err
	}
	return signed(quotient, a.Sign() != b.Sign()), signed(remainder, a.Sign() < 0), nil
}

// DivMod returns new q and m with a = q*b + m, as big.Int's DivMod does: 0 <= m < |b|. Division by
// zero is ErrInvalid.
func (w *Worker) DivMod(ctx context.Context, a, b *big.Int) (q, m *big.Int, err error) {
	q, m, err = w.QuoRem(ctx, a, b)
	switch {
	case err != nil || m.Sign() >= 0:
		return q, m, err
	case b.Sign() > 0:
		return q.Sub(q, one), m.Add(m, b), nil
	default:
		return q.Add(q, one), m.Sub(m, b), nil
	}
}

// SqrtRem returns new s and r with a = s*s + r, where s is what big.Int's Sqrt gives: the square
// root, rounded down. A negative a is ErrInvalid.
func (w *Worker) SqrtRem(ctx context.Context, a *big.Int) (s, r *big.Int, err error) {
	if a.Sign() < 0 {
		return nil, nil, &Error{ErrInvalid, "a negative number has no square root"}
	}
	x := a.Bits()
	if len(x) < short.sqrtRem && w.ready(ctx) {
		s = new(big.Int).Sqrt(a)
		r = new(big.Int).Mul(s, s)
		return s, r.Sub(a, r), nil
	}
	root, remainder := make([]big.Word, (len(x)+1)/2), make([]big.Word, len(x))
	err = w.run(ctx, func() C.milu_status {
		return C.milu_sqrtrem(w.handle, limbs(root), limbs(remainder), limbs(x), size(x))
	})
	if err != nil {
		return nil, nil, err
	}
	return signed(root, false), signed(remainder, false), nil
}

func checkBase(base int) error {
	if base != 10 && base != 16 {
		return &Error{ErrInvalid, fmt.Sprintf("the base must be 10 or 16, not %d", base)}
	}
	return nil
}

// Text returns a in base 10 or 16, as big.Int's Text does: in lower case, with "-" if it is
// negative, and without a prefix. Any other base is ErrInvalid.
func (w *Worker) Text(ctx context.Context, a *big.Int, base int) (string, error) {
	if err := checkBase(base); err != nil {
		return "", err
	}
	x := a.Bits()
	if len(x) < short.text && w.ready(ctx) {
		return a.Text(base), nil
	}
	sign := ""
	if a.Sign() < 0 {
		sign = "-"
	}
	text := make([]byte, len(sign)+int(C.milu_text_size(size(x), C.int(base))))
	digits := text[copy(text, sign):]
	var length C.size_t
	err := w.run(ctx, func() C.milu_status {
		return C.milu_to_text(w.handle, (*C.char)(unsafe.Pointer(&digits[0])), size(digits), &length,
			limbs(x), size(x), C.int(base))
	})
	if err != nil {
		return "", err
	}
	// Nothing else refers to these bytes, so the string can take them over without a copy.
	text = text[:len(sign)+int(length)]
	return *(*string)(unsafe.Pointer(&text)), nil
}

// SetString returns a new Int with the value of text in base 10 or 16, as big.Int's SetString does:
// an optional "+" or "-", then digits in either case. Any other text or base is ErrInvalid.
func (w *Worker) SetString(ctx context.Context, text string, base int) (*big.Int, error) {
	if err := checkBase(base); err != nil {
		return nil, err
	}
	if len(text) < short.setString && w.ready(ctx) {
		if z, ok := new(big.Int).SetString(text, base); ok {
			return z, nil
		}
	}
	digits, negative := text, false
	if text != "" && (text[0] == '+' || text[0] == '-') {
		digits, negative = text[1:], text[0] == '-'
	}
	words := make([]big.Word, C.milu_text_limbs(C.size_t(len(digits)), C.int(base)))
	err := w.run(ctx, func() C.milu_status {
		return C.from_go_string(w.handle, limbs(words), size(words), digits, C.int(base))
	})
	if err != nil {
		return nil, err
	}
	return signed(words, negative), nil
}
