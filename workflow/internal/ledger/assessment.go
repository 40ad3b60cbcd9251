package ledger

// Assessed is the engine's reading of the item, recorded whenever it differs from the last one, so
// that the log can be rendered from the ledger alone.
type Assessed struct {
	// Tier is the effective tier, and Floors say what raised it above the selected one.
	Tier        int      `json:"tier"`
	Floors      []string `json:"floors,omitempty"`
	SignOffTier int      `json:"signOffTier"`
	Critics     []string `json:"critics,omitempty"`
	// Verified is set while the last verification is of the current code; Criteria is empty otherwise.
	Verified bool    `json:"verified,omitempty"`
	Criteria []Proof `json:"criteria,omitempty"`
	// Word lists what is taken on the author's word, and Concerns what else a reviewer should know.
	Word     []string `json:"word,omitempty"`
	Concerns []string `json:"concerns,omitempty"`
	// Artifacts are the committed ones, which a concern names.
	Artifacts []string `json:"artifacts,omitempty"`
}

// Standing is how well a criterion is shown to hold.
type Standing string

// The standings, from the strongest.
const (
	Proved   Standing = "proved"
	Passes   Standing = "passes"
	Reported Standing = "reported"
	Failing  Standing = "fails"
)

// Proof ties a criterion to the rows that decide its standing.
type Proof struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Abuse    bool     `json:"abuse,omitempty"`
	Standing Standing `json:"standing"`
	Rows     []string `json:"rows,omitempty"`
}

func (a Assessed) apply(s *State, _ Meta) { s.Assessment = a }
