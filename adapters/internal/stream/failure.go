package stream

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/specgate/specgate/adapters"
)

var (
	credentials = pattern(`(?i)\b401\b|unauthori[sz]ed|unauthenticated|api[ _-]?key|not logged in|/login|authenticat|auth method`)
	ownFault    = pattern(`(?i)effort|\breasoning[. ]|unsupported (value|parameter)|\b(option|argument|flag)s?\b|timed? ?out|rate.?limit|quota|overloaded|model.provider`)
	noSuchModel = pattern(`(?i)model_not_found|(unknown|invalid|unsupported|cannot use this) model|` +
		`\bmodels?\b.{0,120}(does not exist|may not exist|not found|is not supported)`)
)

// Failure turns an error that a harness reported, with its HTTP status or 0, into one of ours.
// A refusal withholds the model for a day, so whatever could have another cause is not one.
func Failure(status int, message string) error {
	message = cmp.Or(Excerpt(message), "no reason given")
	switch {
	case status == http.StatusUnauthorized || credentials().MatchString(message):
		return fmt.Errorf("%w: %s", adapters.ErrCredentials, message)
	case status < http.StatusRequestTimeout && noSuchModel().MatchString(message) && !ownFault().MatchString(message):
		return fmt.Errorf("%w: %s", adapters.ErrModelRefused, message)
	}
	return fmt.Errorf("the harness reported an error: %s", message)
}
