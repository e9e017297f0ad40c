package milu

import (
	"context"
	"fmt"
	"math/big"
	"testing"
)

// compare times each operation by math/big and by a worker, on operands of n limbs. The dividend
// and the radicand have twice as many.
func compare(b *testing.B, n int) {
	w := newWorker(b, Options{"threads": "1"})
	// A context that can be cancelled is the dearer kind.
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	x, double := random(n), random(2*n)
	y := new(big.Int).Add(x, one)
	text := x.Text(10)

	measure := func(name string, call func()) {
		b.Run(fmt.Sprintf("%d/%s", n, name), func(b *testing.B) {
			for i := 0; i < b.N; i++ {
				call()
			}
		})
	}
	measure("Mul/big", func() { new(big.Int).Mul(x, y) })
	measure("Mul/milu", func() { w.Mul(ctx, x, y) })
	measure("QuoRem/big", func() { new(big.Int).QuoRem(double, x, new(big.Int)) })
	measure("QuoRem/milu", func() { w.QuoRem(ctx, double, x) })
	measure("Sqrt/big", func() { new(big.Int).Sqrt(double) })
	measure("Sqrt/milu", func() { w.SqrtRem(ctx, double) })
	measure("Text/big", func() { x.Text(10) })
	measure("Text/milu", func() { w.Text(ctx, x, 10) })
	measure("SetString/big", func() { new(big.Int).SetString(text, 10) })
	measure("SetString/milu", func() { w.SetString(ctx, text, 10) })
}

// BenchmarkWorker shows what a user gains or loses.
func BenchmarkWorker(b *testing.B) {
	for _, n := range []int{1, 50, 1000, 50_000} {
		compare(b, n)
	}
}

// BenchmarkShort sends every operand to the library, to find where that starts to pay.
func BenchmarkShort(b *testing.B) {
	defer func(usual thresholds) { short = usual }(short)
	short = thresholds{}
	for n := 1; n <= 512; n *= 2 {
		compare(b, n)
	}
}
