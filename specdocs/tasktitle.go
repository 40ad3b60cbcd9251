package specdocs

import (
	"regexp"
	"strings"
	"sync"
)

var (
	leadingTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i)(?:[\[(]P[\])]|\[(US-? ?\d[^\]]{0,40})\]|(\(optional\)|\[optional\])|(\[[^\[\]]{1,24}\]))\s*`)
	})
	droppedNote = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:de-?scoped|dropped|cancell?ed|superseded|removed|deferred|skipped|obsolete|withdrawn|not needed|won't|n/a)\b`)
	})
)

func (t *draft) readTitle(lead string) {
	t.ID, t.Title = cutTaskID(plain(lead))
	if t.ID == "" {
		t.readLateID()
	}
	// In "**T1 — The title.** More words", the bold part is the title.
	if before, rest, _ := strings.Cut(lead, "**"); len(before) <= len(t.ID)+2 {
		if end := strings.Index(mask(rest), "**"); end > 0 {
			id, title := cutTaskID(plain(before + rest[:end]))
			if id == t.ID && title != "" && (before == "" && id != "" || strings.HasSuffix(title, ".")) && !strings.HasSuffix(title, ":") {
				t.Title = strings.TrimSuffix(title, ".")
			}
		}
	}
	t.readTags()
	t.readStrike(lead)
}

// readLateID finds the id in "[P] T012 text", "🔴 T012 text", "`T012` text" and cc-sdd's optional "7.9* text".
func (t *draft) readLateID() {
	tags, rest := "", afterSymbols(t.Title)
	for range maxTags {
		tag := leadingTag().FindString(rest)
		tags, rest = tags+tag, rest[len(tag):]
	}
	quoted := strings.HasPrefix(rest, "`")
	token, after := cutToken(strings.TrimPrefix(rest, "`"))
	after, starred := strings.CutPrefix(after, "*")
	if quoted {
		after = strings.TrimPrefix(after, "`")
	}
	if id, title := cutTaskID(token + after); id != "" && (!quoted || isRowID(id)) {
		t.ID, t.Title, t.Optional = id, tags+title, t.Optional || starred
	}
}

const maxTags = 8

// readTags takes the tags that it knows out of the title, and leaves the author's own.
func (t *draft) readTags() {
	own := ""
	for n := 0; n < maxTags && (strings.HasPrefix(t.Title, "[") || strings.HasPrefix(t.Title, "(")); n++ {
		m := leadingTag().FindStringSubmatch(t.Title)
		if m == nil {
			break
		}
		if m[1] != "" {
			t.covers = append(t.covers, m[1])
		}
		if m[3] != "" {
			own += m[0]
		}
		t.Optional = t.Optional || m[2] != ""
		t.Title = t.Title[len(m[0]):]
	}
	t.Title = own + t.Title
	t.Optional = t.Optional || strings.HasPrefix(lower(t.Title), "optional:")
}

// readStrike drops a ticked task only if it says so, since some people strike out what they finished.
func (t *draft) readStrike(lead string) {
	if before, rest, found := strings.Cut(mask(lead), "~~"); found && len(strings.Trim(before, "* ")) <= len(t.ID)+4 {
		if _, note, closed := strings.Cut(rest, "~~"); closed && (t.Status != Done && !hasWords(note) || droppedNote().MatchString(note)) {
			t.Status = Dropped
		}
	}
}
