package item

import (
	"reflect"

	"github.com/specgate/specgate/workflow/internal/config"
)

// HasPolicyOf reports whether the checkout's config says what a base's does, or the base has none.
func (w *Workspace) HasPolicyOf(ref string) (bool, error) {
	base, err := w.Repo.Base(ref)
	if err != nil {
		return false, err
	}
	policy, found, err := readConfig(w.Repo.FS(base.Tip), ref+":"+config.Path)
	return !found || reflect.DeepEqual(policy, w.Local), err
}
