package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/adapters"
)

func TestResolve(t *testing.T) {
	type policy = adapters.ModelPolicy
	tests := []struct {
		name                 string
		policy               policy
		advertised, withheld string
		want                 string
	}{
		{"exact beats all", policy{Model: "opus", Fallback: "sonnet", AutoFallback: true}, "opus[1m] sonnet opus", "", "exact opus"},
		{"fallback beats a variation", policy{Model: "opus", Fallback: "sonnet"}, "opus[1m] sonnet", "", "fallback sonnet"},
		{"an unadvertised fallback is passed over", policy{Model: "opus", Fallback: "sonnet"}, "opus[1m] haiku", "", "variation opus[1m]"},
		{"a repeated variation is one", policy{Model: "opus"}, "opus[1m] opus[1m]", "", "variation opus[1m]"},
		{"two variations infer nothing", policy{Model: "opus"}, "opus[1m] opus[270k]", "", "default "},
		{"nor does withholding one of two", policy{Model: "opus"}, "opus[1m] opus[270k]", "opus[1m]", "default "},
		{"case matters", policy{Model: "opus"}, "Opus Opus[1m]", "", "default "},
		{"near misses", policy{Model: "opus"}, "opus-4[1m] opus[] opus[1m opus[1m]x opus[a][b] xopus[1m]", "", "default "},
		{"a bracketed request has no variations", policy{Model: "opus[1m]"}, "opus opus[1m][fast] opus[270k]", "", "default "},
		{"a fallback has no variations", policy{Model: "opus", Fallback: "sonnet"}, "sonnet[1m]", "", "default "},
		{"automatic selects nothing", policy{Model: "opus", Fallback: "sonnet", AutoFallback: true}, "opus[1m] sonnet", "", "automatic "},
		{"exact refuses the rest", policy{Model: "opus", Fallback: "sonnet", AutoFallback: true, Exact: true}, "opus[1m] sonnet", "", "error"},
		{"nothing asked", policy{}, "opus", "", "default "},
		{"no list", policy{Model: "opus", Exact: true}, "", "", "unlisted opus"},
		{"withheld from a list", policy{Model: "opus", Fallback: "sonnet"}, "opus sonnet", "opus", "fallback sonnet"},
		{"withheld with no list", policy{Model: "opus", Fallback: "sonnet"}, "", "opus", "fallback sonnet"},
		{"all withheld with no list", policy{Model: "opus", Fallback: "sonnet"}, "", "opus sonnet", "error"},
	}
	for _, tt := range tests {
		id, how, err := tt.policy.Resolve(strings.Fields(tt.advertised), func(id string) bool {
			return slices.Contains(strings.Fields(tt.withheld), id)
		})
		got := string(how) + " " + id
		if err != nil {
			got = "error"
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
