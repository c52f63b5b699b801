package records

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// A chunkBoard is the board of a chunk. It is read once, since it may be far larger than the items.
type chunkBoard struct {
	item item         // It has only a board.
	err  *fault.Error // This is the error of each item that needs the board.
}

// readChunkBoard returns nil if there is no board. Its error is one that spoils the whole chunk.
func (r *objectReader) readChunkBoard(value gjson.Result) (*chunkBoard, *fault.Error) {
	if !value.Exists() {
		return nil, nil
	}
	board := new(chunkBoard)
	if !value.IsObject() {
		board.err = r.maker.board(&board.item, &cells{BoardField: Scalar(value)})
		return board, nil
	}
	object, err := readBoardObject(value)
	if err == nil {
		board.err = r.boardOf(&board.item, &object)
	}
	return board, err
}

// chunkKeys are those of the API's SolveBatchRequest.
var chunkKeys = []string{"queries", "games", "board", "tag", "with_route", "query_columns", "game_columns"}

// isChunk reports whether an object, which need not be whole, is a chunk of the API and not an item.
func isChunk(text []byte) (found bool) {
	if !bytes.Contains(text, []byte(`"quer`)) && !bytes.Contains(text, []byte(`"game`)) {
		return false
	}
	gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
		switch naming.Normal(key.Str) {
		case "queries", "games", "querycolumns", "gamecolumns":
			found = found || value.Type == gjson.JSON
		case "start", "pawn", "startrow", "pawnrow", "a", "pr", "from", "startx", "pawnx":
			found = false
			return false
		}
		return true
	})
	return found
}

// readChunk yields the items of a chunk that starts on the given line. A bad one spoils no other.
func (r *objectReader) readChunk(text []byte, line int64, yield func(*Record) bool) error {
	parts := make([]gjson.Result, len(chunkKeys))
	bad := members(gjson.ParseBytes(text), "chunk", chunkKeys, parts)
	part := func(key string) gjson.Result { return parts[slices.Index(chunkKeys, key)] }
	ours, others, board := part("queries"), part("games"), part("board")
	if r.file.Schema.Kind == chess.Game {
		ours, others = others, ours
	}
	if bad == nil {
		r.chunkBoard, bad = r.readChunkBoard(board)
	}
	defer func() { r.chunkBoard = nil }()

	switch {
	case bad != nil:
		return broken(line, "%v", bad)
	case part("query_columns").Exists() || part("game_columns").Exists():
		return broken(line, "the chunk has columns; a file can have only rows, in queries or games")
	case !ours.IsArray():
		return r.file.wrongCommand(line)
	}
	// Each item is checked by itself, so a number stands in for them all.
	withoutItems := slices.Concat(text[:ours.Index], []byte("0"), text[ours.Index+len(ours.Raw):])
	if err := json.Compact(new(bytes.Buffer), withoutItems); err != nil {
		return broken(line, "the chunk that opens here is not valid JSON: %v", err)
	}
	if err := r.readElements(text, ours, line, yield); err != nil {
		return err
	}
	if others.Get("0").Exists() {
		return broken(line, "the chunk also has items for \"knightly %s\", which are not answered",
			r.file.Schema.other().Command)
	}
	return nil
}

func (r *objectReader) readElements(
	text []byte, array gjson.Result, line int64, yield func(*Record) bool,
) (err error) {
	counted := 0
	array.ForEach(func(_, element gjson.Result) bool {
		line += countLineEnds(text[counted:element.Index])
		counted = element.Index
		var it item
		var bad *fault.Error
		raw := []byte(element.Raw)
		if element.IsObject() {
			raw, it, bad = r.read(raw)
		} else {
			bad = notAnObject(raw)
		}
		if !yield(r.maker.newRecord(line, raw, it, bad)) {
			err = errStopped
		}
		return err == nil
	})
	return err
}

func countLineEnds(text []byte) int64 {
	return int64(bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n")))
}

func notAnObject(text []byte) *fault.Error {
	return fault.New(fault.Malformed, "", "%s is not a JSON object", fault.Quote(string(text)))
}
