// Plans resources as Terraform and the Plugin Framework do. Each line of input is a resource's schema
// with some cases, and each line of output has their plans. Values are JSON, with Pulumi's unknown.
package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/plans/objchange"
)

var ctx = context.Background()

type answer struct {
	// The case's own values, with their sets in Terraform's order.
	Config any `json:"config"`
	Prior  any `json:"prior"`

	Planned         any      `json:"planned"`
	RequiresReplace [][]any  `json:"requiresReplace"`
	Errors          []string `json:"errors"`
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for input.More() {
		var batch struct {
			Attributes specs
			Cases      []struct{ Config, Prior any }
		}
		check(input.Decode(&batch))
		server := providerserver.NewProtocol6(oracle{attributes: batch.Attributes})()
		for _, problem := range must(server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})).Diagnostics {
			panic(problem.Detail)
		}
		answers := []answer{}
		for _, each := range batch.Cases {
			answers = append(answers, plan(server, batch.Attributes, each.Config, each.Prior))
		}
		check(output.Encode(answers))
	}
}

func plan(server tfprotov6.ProviderServer, attributes specs, configJSON, priorJSON any) answer {
	root := &spec{Kind: "object", Attributes: attributes}
	config, prior := root.value(configJSON), root.value(priorJSON)
	proposed := config
	if !config.IsNull() {
		proposed = objchange.ProposedNew(attributes.terraformBlock(), prior, config)
	}
	response := must(server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName:         "oracle_thing",
		Config:           root.encode(config),
		PriorState:       root.encode(prior),
		ProposedNewState: root.encode(proposed),
	}))
	result := answer{Config: toJSON(config), Prior: toJSON(prior), RequiresReplace: [][]any{}, Errors: []string{}}
	for _, problem := range response.Diagnostics {
		result.Errors = append(result.Errors, problem.Summary)
	}
	if response.PlannedState != nil {
		result.Planned = toJSON(root.decode(response.PlannedState))
	}
	for _, path := range response.RequiresReplace {
		steps := []any{}
		for _, step := range path.Steps() {
			steps = append(steps, step)
		}
		result.RequiresReplace = append(result.RequiresReplace, steps)
	}
	return result
}

// Planning calls none of the embedded interfaces' methods.
type oracle struct {
	provider.Provider
	attributes specs
}

type thing struct {
	resource.Resource
	attributes specs
}

func (oracle) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "oracle"
}

func (oracle) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (oracle) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (o oracle) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return thing{attributes: o.attributes} }}
}

func (thing) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "oracle_thing"
}

func (t thing) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	response.Schema = schema.Schema{Attributes: t.attributes.attributes(), Blocks: t.attributes.blocks()}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
