package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/knightly/knightly/internal/cli/generate"
)

// A shrinker replaces its report's finding with smaller ones, of any kind of failure.
//
// A run that fails may take the whole time limit, and one that passes is usually quick. So each
// step tries the smallest candidates first, and gains the most from each failure.
type shrinker struct {
	*Test
	report Report
	passed map[generate.Item]bool // alone, or with other candidates
	times  runTimes
	err    error // once it is set, every input seems to pass
}

var errNotAgain = errors.New("it did not fail again")

func (t *Test) shrink(ctx context.Context, report Report) Report {
	s := &shrinker{
		Test: t, report: report, passed: map[generate.Item]bool{},
		times: runTimes{limit: t.Timeout, quickest: t.Timeout},
	}
	limited, cancel := context.WithTimeoutCause(ctx, t.ShrinkTime, fmt.Errorf("it had taken %v", t.ShrinkTime))
	defer cancel()

	s.narrowFinding(limited)
	wasNarrowed := s.report.Finding != report.Finding
	if !wasNarrowed && !s.recheck(ctx) {
		s.report.StoppedBy = cmp.Or(context.Cause(ctx), errNotAgain)
		return s.report
	}
	s.dropItems(limited)
	for s.shrinkItems(limited) && s.dropItems(limited) {
		continue
	}
	if s.err != nil {
		s.report.StoppedBy = cmp.Or(context.Cause(limited), s.err)
	}
	s.recheck(ctx)
	return s.report
}

func (s *shrinker) items() []generate.Item { return s.report.Finding.Items }

// try returns nil if the items pass.
func (s *shrinker) try(ctx context.Context, items []generate.Item) (finding *Finding) {
	if s.err != nil {
		return nil
	}
	s.OnProgress(s.report)
	s.report.Tries++
	finding, took, err := s.judge(ctx, items, s.timeAllowed(items))
	s.err = err
	if finding == nil && err == nil {
		s.times.addPass(took)
	}
	if finding == nil && len(items) == 1 {
		s.passed[items[0]] = true
	}
	return finding
}

// adopt makes the items the finding, if they fail.
func (s *shrinker) adopt(ctx context.Context, items []generate.Item) bool {
	finding := s.try(ctx, items)
	if finding != nil {
		s.report.Finding = finding
	}
	return finding != nil
}

// recheck runs the finding's input several more times, or fewer if they
// are slow. It marks the report as erratic if any run passes.
func (s *shrinker) recheck(ctx context.Context) (failedAgain bool) {
	const mostRuns = 8
	var spent time.Duration
	for run := 0; run < mostRuns && spent < s.Timeout; run++ {
		finding, took, err := s.judge(ctx, s.items(), s.Timeout)
		if err != nil {
			break
		}
		spent += took
		failedAgain = failedAgain || finding != nil
		s.report.IsErratic = s.report.IsErratic || finding == nil
	}
	return failedAgain
}

func (s *shrinker) narrowFinding(ctx context.Context) {
	if s.hasTimedOut() {
		s.narrowTimeOut(ctx)
	} else {
		s.report.Finding = s.narrow(ctx, s.report.Finding)
	}
}

// narrow returns the failure of a stretch of f's items, which is one item if it can find one that fails alone.
// It starts with the suspect. A crash may have lost the output that would tell which that is, so it then tries parts.
func (s *shrinker) narrow(ctx context.Context, f *Finding) *Finding {
	if len(f.Items) == 1 {
		return f
	}
	if alone := s.try(ctx, f.Items[f.Suspect():][:1]); alone != nil {
		return alone
	}
	for part := range partsOf(f.Items) {
		if smaller := s.try(ctx, part); smaller != nil {
			return s.narrow(ctx, smaller)
		}
	}
	return f
}

func partsOf(items []generate.Item) iter.Seq[[]generate.Item] {
	const parts = 32 // so two steps take any file to one item
	return slices.Chunk(items, (len(items)+parts-1)/parts)
}

// dropItems leaves out ever shorter stretches of the items, until none can go. It reports whether any went.
func (s *shrinker) dropItems(ctx context.Context) bool {
	before := len(s.items())
	for length := before / 2; length > 0 && s.err == nil && !s.isNearTimeLimit(); {
		if !s.dropStretches(ctx, length) || length > 1 {
			length /= 2
		}
	}
	return len(s.items()) < before
}

// dropStretches works from the end, since the items after a wrong answer seldom matter.
func (s *shrinker) dropStretches(ctx context.Context, length int) (dropped bool) {
	for end := len(s.items()); end > 0 && !s.isNearTimeLimit(); end -= length {
		rest := slices.Concat(s.items()[:max(0, end-length)], s.items()[end:])
		if len(rest) > 0 && s.adopt(ctx, rest) {
			dropped = true
		}
	}
	return dropped
}

// shrinkItems makes each item as small as it can, and reports whether any changed.
func (s *shrinker) shrinkItems(ctx context.Context) (changed bool) {
	for i := range s.items() {
		for s.replace(ctx, i, muchSmaller) || s.replace(ctx, i, aLittleSmaller) {
			changed = true
		}
	}
	if s.isNearTimeLimit() {
		s.shrinkRoughly(ctx)
	}
	return changed
}

// replace puts in place of item i the first candidate with which the input still fails.
func (s *shrinker) replace(
	ctx context.Context, i int, smaller func(generate.Scope, generate.Item) []generate.Item,
) bool {
	if s.isNearTimeLimit() {
		return false
	}
	candidates := smaller(s.Scope, s.items()[i])
	if len(s.items()) == 1 {
		return s.replaceOnlyItem(ctx, candidates)
	}
	return slices.ContainsFunc(candidates, func(candidate generate.Item) bool {
		items := slices.Clone(s.items())
		items[i] = candidate
		return !s.isNearTimeLimit() && s.adopt(ctx, items)
	})
}

// replaceOnlyItem tries many candidates in each run, since a program may take long to start.
func (s *shrinker) replaceOnlyItem(ctx context.Context, candidates []generate.Item) bool {
	candidates = slices.DeleteFunc(candidates, func(it generate.Item) bool { return s.passed[it] })
	if s.hasTimedOut() {
		// Together, items that are each in time may not be.
		return slices.ContainsFunc(candidates, func(it generate.Item) bool {
			return !s.isNearTimeLimit() && s.adopt(ctx, []generate.Item{it})
		})
	}
	for file := range filesOf(slices.Values(candidates)) {
		finding := s.try(ctx, file)
		if finding == nil {
			for _, it := range file {
				s.passed[it] = true
			}
			continue
		}
		finding = s.narrow(ctx, finding)
		if len(finding.Items) == 1 {
			s.report.Finding = finding
			return true
		}
	}
	return false
}
