package csv

import "testing"

func TestFormulasAreMarkedUnderAnySeparator(t *testing.T) {
	for _, test := range []struct {
		separator  byte
		cell, want string
	}{
		{';', "x,=1+1,y", "x,'=1+1,y"},
		{',', "x;=1+1;y", "x;'=1+1;y"},
		{',', "x\t@y|+z", "x\t'@y|'+z"},
		{',', "x\r\n =1", "x\r\n' =1"},
		{';', `x,"=1`, `x,'"=1`},
		{';', "x,-1;+y", "x,'-1;+y"},
		{';', "x,-1 +2,y", "x,'-1 +2,y"},
		{'\t', "x,\t=1", "x,'\t=1"},
		{',', "＝1+1", "'＝1+1"},
		{';', "x,＠y", "x,'＠y"},
		// Quotes keep our own separator in its cell, and numbers are no formulas.
		{',', "x,=1+1,y", "x,=1+1,y"},
		{',', "－４", "－４"},
		{';', "1,-2 3,4", "1,-2 3,4"},
		{';', "see -4,-5 too", "see -4,-5 too"},
		{';', "from (1,-2) on", "from (1,-2) on"},
	} {
		if got := MarkFormulas([]byte(test.cell), test.separator); string(got) != test.want {
			t.Errorf("%q in a %q file: got %q, want %q", test.cell, test.separator, got, test.want)
		}
	}
}
