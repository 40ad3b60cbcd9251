package ledger

import (
	"bytes"
	"encoding/json"
)

// History returns every event of a ledger in order, where the fold keeps only what still counts.
// It refuses what Parse refuses.
func History(path string, data []byte) ([]Stamped[Payload], error) {
	l, err := Parse(path, data)
	if err != nil {
		return nil, err
	}
	events := make([]Stamped[Payload], 0, l.State.Events)
	for text := range bytes.Lines(data[:l.size]) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var event body
		if err := json.Unmarshal(text, &event); err != nil {
			return nil, err
		}
		p, err := event.payload()
		if err != nil {
			return nil, err
		}
		events = append(events, Stamped[Payload]{Meta{Seq: len(events) + 1, At: event.At, Actor: event.Actor}, p})
	}
	return events, nil
}
