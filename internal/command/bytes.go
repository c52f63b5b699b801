package command

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Bytes is a flag's value: a number of bytes, maybe with a unit, as in 4MiB.
type Bytes int64

var units = []struct {
	suffix string
	size   int64
}{{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"", 1}}

func (b *Bytes) String() string {
	for _, unit := range units {
		if int64(*b)%unit.size == 0 {
			return strconv.FormatInt(int64(*b)/unit.size, 10) + unit.suffix
		}
	}
	return ""
}

// Set implements pflag.Value.
func (b *Bytes) Set(text string) error {
	for _, unit := range units {
		digits, found := strings.CutSuffix(text, unit.suffix)
		if n, err := strconv.ParseInt(digits, 10, 64); found && err == nil && n > 0 && n <= math.MaxInt64/unit.size {
			*b = Bytes(n * unit.size)
			return nil
		}
	}
	return errors.New("want a positive number of bytes, KiB, MiB or GiB, such as 4MiB")
}

// Type implements pflag.Value.
func (*Bytes) Type() string { return "size" }
