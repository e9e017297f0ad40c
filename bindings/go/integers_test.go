package milu

import (
	"context"
	"math/big"
	"math/rand"
	"strings"
	"testing"
)

// A length in limbs that the library computes itself, where it leaves shorter ones to GMP.
const long = 20_000

func power(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}

// limbPower returns B^k, for B = 2^64.
func limbPower(k int) *big.Int {
	return new(big.Int).Lsh(one, uint(64*k))
}

// random returns a number of that many limbs, the same in every run.
func random(length int) *big.Int {
	z := new(big.Int).Rand(rand.New(rand.NewSource(int64(length))), limbPower(length))
	return z.SetBit(z, 64*length-7, 1)
}

func neighbours(z *big.Int) []*big.Int {
	return []*big.Int{new(big.Int).Sub(z, one), z, new(big.Int).Add(z, one)}
}

// shortNumbers returns zero, and numbers of either sign with up to a few hundred limbs.
func shortNumbers() []*big.Int {
	var numbers []*big.Int
	for _, k := range []int{0, 1, 2, 15, 150} {
		for _, z := range append(neighbours(limbPower(k)), random(k+1)) {
			numbers = append(numbers, z, new(big.Int).Neg(z))
		}
	}
	return numbers
}

// onBothPaths runs a test as usual, and again with even the shortest operands sent to the library.
func onBothPaths(t *testing.T, test func(t *testing.T, w *Worker)) {
	t.Run("usual", func(t *testing.T) { test(t, newWorker(t, nil)) })
	defer func(usual thresholds) { short = usual }(short)
	short = thresholds{}
	t.Run("library", func(t *testing.T) { test(t, newWorker(t, nil)) })
}

// expectInt names numbers by their lengths, since they can be too long to print.
func expectInt(t *testing.T, got, want *big.Int, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got.Cmp(want) != 0 {
		t.Fatalf("got %d bits with sign %d, want another number of %d bits with sign %d",
			got.BitLen(), got.Sign(), want.BitLen(), want.Sign())
	}
}

func checkMul(t *testing.T, w *Worker, a, b *big.Int) {
	product, err := w.Mul(background, a, b)
	expectInt(t, product, new(big.Int).Mul(a, b), err)
}

func checkQuoRem(t *testing.T, w *Worker, a, b *big.Int) {
	q, r, err := w.QuoRem(background, a, b)
	wantQ, wantR := new(big.Int).QuoRem(a, b, new(big.Int))
	expectInt(t, q, wantQ, err)
	expectInt(t, r, wantR, err)
}

func checkDivMod(t *testing.T, w *Worker, a, b *big.Int) {
	q, m, err := w.DivMod(background, a, b)
	wantQ, wantM := new(big.Int).DivMod(a, b, new(big.Int))
	expectInt(t, q, wantQ, err)
	expectInt(t, m, wantM, err)
}

// checkSqrtRem tries the remainders on both sides of each step of a positive root.
func checkSqrtRem(t *testing.T, w *Worker, root *big.Int) {
	square := new(big.Int).Mul(root, root)
	for _, wantR := range []*big.Int{new(big.Int), one, root, new(big.Int).Lsh(root, 1)} {
		s, r, err := w.SqrtRem(background, new(big.Int).Add(square, wantR))
		expectInt(t, s, root, err)
		expectInt(t, r, wantR, err)
	}
	s, _, err := w.SqrtRem(background, square.Sub(square, one))
	expectInt(t, s, new(big.Int).Sub(root, one), err)
}

func checkText(t *testing.T, w *Worker, a *big.Int) {
	for _, base := range []int{10, 16} {
		want := a.Text(base)
		if text, err := w.Text(background, a, base); err != nil || text != want {
			t.Fatalf("base %d: got %.40q of length %d and error %v, want %.40q of length %d",
				base, text, len(text), err, want, len(want))
		}
		z, err := w.SetString(background, want, base)
		expectInt(t, z, a, err)
	}
}

func TestShortIntegers(t *testing.T) {
	onBothPaths(t, func(t *testing.T, w *Worker) {
		numbers := shortNumbers()
		for _, a := range numbers {
			for _, b := range numbers {
				checkMul(t, w, a, b)
				if b.Sign() != 0 {
					checkQuoRem(t, w, a, b)
					checkDivMod(t, w, a, b)
				}
			}
			if a.Sign() > 0 {
				checkSqrtRem(t, w, a)
			}
			checkText(t, w, a)
		}
		for i, unchanged := range shortNumbers() {
			expectInt(t, numbers[i], unchanged, nil)
		}
	})
}

func TestLongProducts(t *testing.T) {
	w := newWorker(t, nil)
	a := random(long)
	for _, b := range []*big.Int{new(big.Int), random(1), random(500), a, new(big.Int).Not(a)} {
		checkMul(t, w, a, b)
	}
}

func TestLongQuotients(t *testing.T) {
	w := newWorker(t, nil)
	a := random(long)
	for _, k := range []int{1, 300, long / 2, long - 2, long} {
		for _, b := range append(neighbours(limbPower(k)), random(k)) {
			checkQuoRem(t, w, a, b)
		}
	}
	b := random(long / 2)
	for _, nearMultiple := range neighbours(new(big.Int).Mul(a, b)) {
		checkDivMod(t, w, new(big.Int).Neg(nearMultiple), b)
	}
}

func TestLongRoots(t *testing.T) {
	w := newWorker(t, nil)
	for _, root := range append(neighbours(limbPower(long/2)), random(long)) {
		checkSqrtRem(t, w, root)
	}
}

func TestLongText(t *testing.T) {
	w := newWorker(t, nil)
	for _, a := range neighbours(power(10, 19*long)) {
		checkText(t, w, a)
	}
	checkText(t, w, new(big.Int).Sub(limbPower(long), one))
	checkText(t, w, new(big.Int).Neg(random(long)))
}

func TestSetStringTakesWhatMathBigTakes(t *testing.T) {
	zeros := strings.Repeat("0", 19*long)
	texts := []string{
		"-0", "+7", "007", "-00fF", zeros, "-" + zeros + "12",
		"", "-", "+", "--1", "+-1", "1-", " 1", "1\n", "1\x00", "0x1f", "1_000", "1.0", "g", "१",
		"/", ":", "@", "G", "`", "x" + zeros, zeros + "x" + zeros, zeros + "x",
	}
	onBothPaths(t, func(t *testing.T, w *Worker) {
		for _, text := range texts {
			for _, base := range []int{10, 16} {
				z, err := w.SetString(background, text, base)
				if want, ok := new(big.Int).SetString(text, base); ok {
					expectInt(t, z, want, err)
				} else {
					expectError(t, err, ErrInvalid, "digit")
				}
			}
		}
	})
}

func TestBadOperands(t *testing.T) {
	w := newWorker(t, nil)
	zero := new(big.Int)
	for _, a := range []*big.Int{zero, one, random(long)} {
		_, _, err := w.QuoRem(background, a, zero)
		expectError(t, err, ErrInvalid, "zero")
		_, _, err = w.DivMod(background, a, zero)
		expectError(t, err, ErrInvalid, "zero")
		_, _, err = w.SqrtRem(background, new(big.Int).Not(a))
		expectError(t, err, ErrInvalid, "negative")
	}
	for _, base := range []int{-10, 0, 2, 36, 1<<32 + 10} {
		_, err := w.Text(background, one, base)
		expectError(t, err, ErrInvalid, "10 or 16")
		_, err = w.SetString(background, "1", base)
		expectError(t, err, ErrInvalid, "10 or 16")
	}
}

func TestShortOperandsHeedCancelAndClose(t *testing.T) {
	w := newWorker(t, nil)
	expectAll := func(ctx context.Context, kind error) {
		_, err := w.Mul(ctx, one, one)
		expectError(t, err, kind, "")
		_, _, err = w.DivMod(ctx, one, one)
		expectError(t, err, kind, "")
		_, _, err = w.SqrtRem(ctx, one)
		expectError(t, err, kind, "")
		_, err = w.Text(ctx, one, 10)
		expectError(t, err, kind, "")
		_, err = w.SetString(ctx, "1", 10)
		expectError(t, err, kind, "")
	}
	cancelled, cancel := context.WithCancel(background)
	cancel()
	expectAll(cancelled, context.Canceled)
	w.Close()
	expectAll(background, errClosed)
}
