package adapters

import (
	"fmt"
	"slices"
	"strings"
)

// Resolution says how the model for a run was chosen.
type Resolution string

// The resolutions, in order of precedence.
const (
	// ResolvedExact is the id that was asked for.
	ResolvedExact Resolution = "exact"
	// ResolvedAutomatic selects nothing, because the policy leaves the choice to the harness.
	ResolvedAutomatic Resolution = "automatic"
	// ResolvedFallback is the policy's explicit fallback.
	ResolvedFallback Resolution = "fallback"
	// ResolvedVariation is the only advertised id of the form model[...].
	ResolvedVariation Resolution = "variation"
	// ResolvedDefault selects nothing, because nothing was asked for or nothing matched.
	ResolvedDefault Resolution = "default"
	// ResolvedUnlisted is an id passed as it is, to a harness that advertises no list.
	ResolvedUnlisted Resolution = "unlisted"
)

// ModelPolicy is the model that a user wants, and what they accept in its place.
type ModelPolicy struct {
	Model    string
	Fallback string
	// AutoFallback leaves the choice to the harness when Model is not on offer.
	AutoFallback bool
	// Exact accepts nothing in place of Model.
	Exact bool
}

// Resolve chooses the id to pass to a harness, where "" passes none. An empty advertised list means
// that the harness has no list. A withheld id is never chosen. Ids are opaque and case-sensitive.
func (p ModelPolicy) Resolve(advertised []string, withheld func(id string) bool) (string, Resolution, error) {
	listed := len(advertised) > 0
	offered := func(id string) bool {
		return id != "" && (!listed || slices.Contains(advertised, id)) && (withheld == nil || !withheld(id))
	}
	switch {
	case p.Model == "":
		return "", ResolvedDefault, nil
	case offered(p.Model) && listed:
		return p.Model, ResolvedExact, nil
	case offered(p.Model):
		return p.Model, ResolvedUnlisted, nil
	case p.Exact:
		return "", "", fmt.Errorf("model %q is not on offer, and exact is set", p.Model)
	case p.AutoFallback:
		return "", ResolvedAutomatic, nil
	case offered(p.Fallback):
		return p.Fallback, ResolvedFallback, nil
	case !listed:
		return "", "", fmt.Errorf("model %q is not on offer, and neither is a fallback", p.Model)
	}
	if found := variations(p.Model, advertised); len(found) == 1 && offered(found[0]) {
		return found[0], ResolvedVariation, nil
	}
	return "", ResolvedDefault, nil
}

// variations returns the distinct ids that are a bare model followed by one pair of brackets.
func variations(model string, advertised []string) []string {
	if strings.ContainsAny(model, "[]") {
		return nil
	}
	var found []string
	for _, id := range advertised {
		rest, opened := strings.CutPrefix(id, model+"[")
		label, closed := strings.CutSuffix(rest, "]")
		if opened && closed && label != "" && !strings.ContainsAny(label, "[]") && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	return found
}
