// Package measure lets a benchmark time its subject and its baseline in one
// run, so that their ratio means something on any machine.
package measure

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// Ratio runs subject and baseline in turn, and reports the median time an item
// of each and the median of their ratios.
func Ratio(b *testing.B, items int, subject, baseline func()) {
	b.Helper()
	Compare(b, items, func() time.Duration { return Time(subject) }, func() time.Duration { return Time(baseline) })
}

// Compare is Ratio for functions that say themselves how much time they took.
func Compare(b *testing.B, items int, subject, baseline func() time.Duration) {
	b.Helper()
	subject()
	baseline()
	var subjects, baselines, ratios []float64
	for b.Loop() {
		ours, theirs := float64(subject()), float64(baseline())
		subjects = append(subjects, ours)
		baselines = append(baselines, theirs)
		ratios = append(ratios, ours/theirs)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(subjects)/float64(items), "ns/item")
	b.ReportMetric(median(baselines)/float64(items), "ns/item-baseline")
	b.ReportMetric(median(ratios), "x-time")
}

// Time returns how long job takes.
func Time(job func()) time.Duration {
	start := time.Now()
	job()
	return time.Since(start)
}

// Allocated returns how many bytes job allocates.
func Allocated(job func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// Slowest returns the input on which job takes longest, by the median of several runs.
func Slowest[T any](inputs []T, job func(T)) T {
	times := make([]float64, len(inputs))
	for i, input := range inputs {
		runs := make([]float64, 9)
		for run := range runs {
			runs[run] = float64(Time(func() { job(input) }))
		}
		times[i] = median(runs)
	}
	return inputs[slices.Index(times, slices.Max(times))]
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
