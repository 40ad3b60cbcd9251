package ledger

// CapabilityNoted says what changed in a capability, or with no Name, why none did.
type CapabilityNoted struct {
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

// Type implements Payload.
func (CapabilityNoted) Type() string { return "capability" }

func (c CapabilityNoted) apply(s *State, _ Meta) { s.Capabilities = []CapabilityNoted{c} }
