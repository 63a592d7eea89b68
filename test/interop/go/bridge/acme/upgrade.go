package acme

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const strategy = "auth_token_update_strategy"

// upgrade does to a resource what terraform-provider-aws 6 did to ElastiCache: a state upgrader
// cleans the outputs, and planning refuses a strategy that comes without a token.
func upgrade(resource *schema.Resource) {
	resource.SchemaVersion = 1
	resource.StateUpgraders = []schema.StateUpgrader{{
		Version: 0,
		Type:    resource.CoreConfigSchema().ImpliedType(),
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			dropStrategy(state)
			// Sets are left alone, as most real upgraders leave them.
			for _, name := range []string{"backend", "route"} {
				elements, _ := state[name].([]any)
				for _, element := range elements {
					dropStrategy(element.(map[string]any))
				}
			}
			return state, nil
		},
	}}
	resource.CustomizeDiff = func(_ context.Context, diff *schema.ResourceDiff, _ any) error {
		return cty.Walk(diff.GetRawConfig(), refuseLoneStrategy)
	}
}

func dropStrategy(block map[string]any) {
	if token, _ := block["auth_token"].(string); token == "" {
		delete(block, strategy)
	}
}

func refuseLoneStrategy(_ cty.Path, value cty.Value) (bool, error) {
	kind := value.Type()
	if value.IsNull() || !value.IsKnown() || !kind.IsObjectType() || !kind.HasAttribute(strategy) {
		return true, nil
	}
	if !value.GetAttr(strategy).IsNull() && value.GetAttr("auth_token").IsNull() {
		return false, fmt.Errorf("%q: %q must be specified", strategy, "auth_token")
	}
	return true, nil
}
