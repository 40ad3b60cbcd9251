package workflow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/redact"
	"github.com/specgate/specgate/workflow/internal/userconfig"
)

// ModelsRequest asks for a verdict on each model in the checkout's config.
type ModelsRequest struct {
	// Refresh asks the vendors again, whatever is cached.
	Refresh bool
}

// ModelList is the verdicts. Its Code is CodeUnmet if a model was refused, else CodeEnvironment if one is unknown.
type ModelList struct {
	Code   Code           `json:"code"`
	Models []ModelVerdict `json:"models"`
}

// ModelVerdict says whether a vendor accepts a model.
type ModelVerdict struct {
	Harness string `json:"harness"`
	Model   string `json:"model"`
	Effort  string `json:"effort,omitempty"`
	// Verdict is "ok", "refused" or "unknown".
	Verdict   string    `json:"verdict"`
	Reason    string    `json:"reason,omitempty"`
	Cached    bool      `json:"cached"`
	CheckedAt time.Time `json:"checkedAt"`
}

// CheckModels makes one small live call for each model that has no standing verdict. A verdict stands
// for 24 hours, and a refusal withholds the model from critics and workers for as long.
func (e *Engine) CheckModels(ctx context.Context, req ModelsRequest) (*ModelList, error) {
	return inWorkspace(e, func(w *item.Workspace) (*ModelList, error) {
		d, err := dispatch.New(e.harnesses)
		if err != nil {
			return nil, err
		}
		list := &ModelList{Models: []ModelVerdict{}}
		for _, agent := range declaredModels(w.Local) {
			v, err := e.checkModel(ctx, d, agent, req.Refresh)
			if err != nil {
				return nil, harnessError(err)
			}
			if list.Models = append(list.Models, v); v.Verdict == userconfig.Refused {
				list.Code = CodeUnmet
			} else if v.Verdict == userconfig.Unknown {
				list.Code = cmp.Or(list.Code, CodeEnvironment)
			}
		}
		return list, nil
	})
}

// declaredModels returns an agent for each distinct command line that the config can lead to.
func declaredModels(c *config.Config) (declared []config.Agent) {
	var agents []config.Agent
	for _, critic := range c.Reviews.Critics {
		agents = append(agents, critic.Agent)
	}
	for _, agent := range append(agents, c.Run.Worker) {
		for _, model := range []string{agent.Model, agent.Fallback} {
			same := func(a config.Agent) bool {
				return a.Harness == agent.Harness && a.Model == model && a.Effort == agent.Effort && slices.Equal(a.Args, agent.Args)
			}
			if agent.Model = model; model != "" && !slices.ContainsFunc(declared, same) {
				declared = append(declared, agent)
			}
		}
	}
	return declared
}

func (e *Engine) checkModel(ctx context.Context, d *dispatch.Dispatcher, agent config.Agent, refresh bool) (ModelVerdict, error) {
	public := ModelVerdict{Harness: agent.Harness, Model: agent.Model, Effort: agent.Effort}
	if _, err := d.Harness(agent.Harness); err != nil {
		return public, err
	}
	e.progress("%s: %s", agent.Harness, agent.Model)
	var v userconfig.Verdict
	in, err := d.LocateReadOnly(ctx, agent)
	if err != nil {
		v, err = userconfig.Verdict{State: userconfig.Unknown, Reason: err.Error(), At: time.Now()}, ctx.Err()
	} else {
		v, public.Cached, err = in.Probe(ctx, agent, refresh)
	}
	public.Verdict, public.Reason, public.CheckedAt = v.State, redact.Secrets(v.Reason), v.At.UTC().Truncate(time.Second)
	return public, err
}
