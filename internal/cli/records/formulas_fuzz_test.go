package records_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/cli/records"
)

// The note is a header, a cell, and as a bad piece part of an error.
func FuzzNoSeparatorUncoversAFormula(f *testing.F) {
	for _, seed := range []string{"x,=1+1,y", "x;=1+1;y", "x\t＝1", "x|@y", "x\n=1", `x,"=1`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, note string) {
		quoted := `"` + strings.ReplaceAll(note, `"`, `""`) + `"`
		for _, ours := range ",;\t|" {
			header := strings.ReplaceAll("pieces,a,b,c,d,", ",", string(ours)) + quoted + "\n"
			numbers := strings.ReplaceAll(",1,2,3,4,", ",", string(ours))
			output, _ := convert([]byte(header+"N"+numbers+quoted+"\nN"+numbers[:1]+quoted+"\n"), records.Superpiece, "")
			if !bytes.HasPrefix(output, []byte("pieces"+string(ours))) {
				continue // the note has made it another kind of file
			}
			for _, theirs := range strings.ReplaceAll(",;\t|", string(ours), "") {
				for cell := range strings.FieldsFuncSeq(string(output), func(r rune) bool { return r == theirs || r == '\n' || r == '\r' }) {
					cell = strings.TrimLeft(cell, `" `)
					if strings.IndexAny(cell, "=@＝＠") == 0 {
						t.Fatalf("split on %q, %q has the formula %q", theirs, output, cell)
					}
				}
			}
		}
	})
}
