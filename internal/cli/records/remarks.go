package records

import (
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// Remarks are the signs that items may have been meant for another board than the one that they got.
type Remarks struct {
	// UnusedNames are the first few columns or keys that were taken for the user's own.
	UnusedNames []string
	// HasMoreUnusedNames says that there are others besides.
	HasMoreUnusedNames bool

	NamesSquareOfInfiniteBoard bool // A query on the infinite board has a square such as a1.
	HasFEN                     bool // An item has a FEN of its own.
}

const mostUnusedNames = 20

// Add adds the remarks on another file.
func (r *Remarks) Add(other Remarks) {
	for _, name := range other.UnusedNames {
		r.addUnusedName(name)
	}
	r.HasMoreUnusedNames = r.HasMoreUnusedNames || other.HasMoreUnusedNames
	r.NamesSquareOfInfiniteBoard = r.NamesSquareOfInfiniteBoard || other.NamesSquareOfInfiniteBoard
	r.HasFEN = r.HasFEN || other.HasFEN
}

// addUnusedNames notes the names that b leaves unbound. An id is the API's own name for an item, and so no surprise.
func (r *Remarks) addUnusedNames(names []string, b naming.Binding) {
	for place, name := range names {
		if name != "" && !strings.EqualFold(name, "id") && !slices.Contains(b.Places, place) {
			r.addUnusedName(name)
		}
	}
}

func (r *Remarks) addUnusedName(name string) {
	switch {
	case slices.Contains(r.UnusedNames, name):
	case len(r.UnusedNames) < mostUnusedNames:
		r.UnusedNames = append(r.UnusedNames, name)
	default:
		r.HasMoreUnusedNames = true
	}
}

func (r *Remarks) addItem(kind chess.Kind, it *item) {
	if kind == chess.Query && it.Board.Infinite() && slices.Contains(it.forms[:], notation.Name) {
		r.NamesSquareOfInfiniteBoard = true
	}
}

// Remarks returns the remarks on a file that is no longer being read.
func (f *File) Remarks() Remarks { return f.maker.remarks }
