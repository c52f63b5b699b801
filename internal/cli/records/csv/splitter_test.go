package csv

import (
	standard "encoding/csv"
	"strings"
	"testing"
)

func FuzzSplitterAgainstEncodingCSV(f *testing.F) {
	f.Add(`a,"b,""c""", d,`)
	f.Fuzz(func(t *testing.T, line string) {
		want, err := standard.NewReader(strings.NewReader(line)).Read()
		if err != nil || strings.ContainsAny(line, "\r\n") {
			return
		}
		s := Splitter{Separator: ","}
		if s.Split([]byte(line)) != RowComplete || s.Len() != len(want) {
			t.Fatalf("got %d cells, want %q", s.Len(), want)
		}
		for i := range want {
			if string(s.Cell(i)) != want[i] {
				t.Fatalf("cell %d is %q, want %q", i, s.Cell(i), want[i])
			}
		}
	})
}
