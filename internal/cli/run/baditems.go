package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
)

// mostErrorLines is how many bad items get a message each. The rest are only counted.
const mostErrorLines = 100

// badItems counts the items that have an error for a result.
type badItems struct {
	reported int
	others   map[string]int64 // others counts, by reason, the items that got no message.
}

func (p *pipeline) reportBadItem(s *source, record *records.Record, err error) {
	p.reporter.sawBadInput = true
	bad, _ := errors.AsType[*client.Error](err)
	if p.badItems.reported < mostErrorLines {
		p.badItems.reported++
		p.reporter.note("%s: %s", s.place(record.Line), s.explain(bad))
		return
	}
	if p.badItems.others == nil {
		p.badItems.others = map[string]int64{}
	}
	p.badItems.others[bad.Reason]++
}

// totals lists the items that got no message, by reason. It is empty if there are none.
func (b *badItems) totals() string {
	var totals []string
	for _, reason := range slices.Sorted(maps.Keys(b.others)) {
		totals = append(totals, fmt.Sprintf("%d %s", b.others[reason], reason))
	}
	return strings.Join(totals, ", ")
}
