package records_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"github.com/knightly/knightly/internal/cli/records"
)

func TestCSVKeepsShiftJIS(t *testing.T) {
	// The second byte of 表 and of ソ is a backslash, that of ポ is a bar, and ﾃｩ happens to be valid UTF-8.
	for _, notes := range [][]string{{"表", "ソ", "ポ", "ﾃｩ", "ポーン表"}, {"ﾃｩ", "ポ", "表"}} {
		input, want := "pieces,a,b,c,d,note\n", "pieces,a,b,c,d,note,outcome,moves,error\n"
		for _, note := range slices.Repeat(notes, 10) {
			encoded, err := japanese.ShiftJIS.NewEncoder().String(note)
			if err != nil {
				t.Fatal(err)
			}
			input += "N,1,2,3,4," + encoded + "\n"
			want += "N,1,2,3,4," + encoded + ",loss,0,\n"
		}
		if got, _ := convert([]byte(input), records.Superpiece, records.CSV); string(got) != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		checkFastPaths(t, []byte(input), records.Superpiece, records.Options{}, records.CSV, records.JSONL)
	}
}

func TestAnErrorIsInTheEncodingOfItsRow(t *testing.T) {
	got, _ := convert([]byte(header+"N,M\xe4rz,2,3,4\n"), records.Superpiece, records.CSV)
	if bytes.Count(got, []byte("M\xe4rz")) != 2 {
		t.Errorf("got %q", got)
	}
}

func TestAStrayByteLosesNoAnswer(t *testing.T) {
	for _, rows := range []string{"N,\x961,2,3,4\nN,−1,2,3,4\n", "N,−1,2,3,4\nN,\x961,2,3,4\n"} {
		got := read(strings.NewReader(header+rows), records.Superpiece, "")
		if !slices.Equal(got, []string{"2: N -1 2 3 4", "3: N -1 2 3 4"}) {
			t.Errorf("%q: got %q", rows, got)
		}
	}
}

func TestLegacyJSONComesOutInOneEncoding(t *testing.T) {
	input := with("\"id\": \"\xe4\xf6\"") + "\n" + strings.Repeat(with("\"id\": \"\xc3\xa9\"")+"\n", 20)
	if got, _ := convert([]byte(input), records.Superpiece, records.JSONL); bytes.Contains(got, []byte("é")) {
		t.Errorf("got %s", got)
	}
	checkFastPaths(t, []byte(input), records.Superpiece, records.Options{}, records.JSONL, records.CSV)
}
