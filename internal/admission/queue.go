package admission

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// A fairQueue is the jobs that wait for one thing. Callers take turns, however
// many jobs each has. Every other turn of a caller goes to its oldest job, since
// a batch needs that one's answers first, and the rest go round all its jobs.
type fairQueue struct {
	lines []*line // one for each caller, in the order of their turns
	size  int

	waited  time.Duration // by all jobs together, up to counted
	counted time.Time
}

// countWait must come before each change of size.
func (q *fairQueue) countWait() {
	now := time.Now()
	if q.size > 0 {
		q.waited += time.Duration(q.size) * now.Sub(q.counted)
	}
	q.counted = now
}

func (q *fairQueue) usage() QueueUsage {
	q.countWait()
	return QueueUsage{Jobs: int64(q.size), Waited: q.waited}
}

// A line is one caller's jobs, in the order in which they began to wait.
type line struct {
	caller     string
	jobs       []*Job
	oldestNext bool
}

func (q *fairQueue) lineOf(caller string) int {
	return slices.IndexFunc(q.lines, func(l *line) bool { return l.caller == caller })
}

func (q *fairQueue) push(j *Job) {
	place := q.lineOf(j.caller)
	if place < 0 {
		place = len(q.lines)
		q.lines = append(q.lines, &line{caller: j.caller})
	}
	q.lines[place].jobs = append(q.lines[place].jobs, j)
	q.countWait()
	q.size++
}

// next returns the job whose turn it is, or nil if none waits.
func (q *fairQueue) next() *Job {
	if q.size == 0 {
		return nil
	}
	l := q.lines[0]
	if l.oldestNext {
		return slices.MinFunc(l.jobs, func(a, b *Job) int { return cmp.Compare(a.order, b.order) })
	}
	return l.jobs[0]
}

// all yields the jobs, caller by caller. The queue must not change meanwhile.
func (q *fairQueue) all() iter.Seq[*Job] {
	return func(yield func(*Job) bool) {
		for _, l := range q.lines {
			for _, j := range l.jobs {
				if !yield(j) {
					return
				}
			}
		}
	}
}

// remove takes a job out, and counts that as its caller's turn.
func (q *fairQueue) remove(j *Job) {
	place := q.lineOf(j.caller)
	l := q.lines[place]
	l.jobs = slices.DeleteFunc(l.jobs, func(other *Job) bool { return other == j })
	l.oldestNext = !l.oldestNext
	q.countWait()
	q.size--
	q.lines = slices.Delete(q.lines, place, place+1)
	if len(l.jobs) > 0 {
		q.lines = append(q.lines, l)
	}
}
