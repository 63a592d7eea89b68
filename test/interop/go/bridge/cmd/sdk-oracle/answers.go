package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

// Values here have Terraform's names and shapes.
type setQuestion struct {
	Set      *attribute
	Elements []any
}

// readSet has the SDK read elements as configuration, which fills in defaults and zero values.
func readSet(set *attribute, elements []any) *schema.Set {
	all := attributes{"set": set}
	config := terraform.NewResourceConfigRaw(all.typed(map[string]any{"set": elements}))
	reader := &schema.ConfigFieldReader{Config: config, Schema: all.toSDK()}
	return must(reader.ReadField([]string{"set"})).Value.(*schema.Set)
}

func hashes(question setQuestion) []int {
	codes := []int{}
	for _, element := range question.Elements {
		set := readSet(question.Set, []any{element})
		codes = append(codes, set.F(set.List()[0]))
	}
	return codes
}

type changeQuestion struct {
	Attributes attributes
	Olds, News map[string]any
}

// replaces creates a resource from the old configuration, and plans the new one.
func replaces(question changeQuestion) bool {
	fields := schema.InternalMap(question.Attributes.toSDK())
	plan := func(state *terraform.InstanceState, values map[string]any) *terraform.InstanceDiff {
		config := terraform.NewResourceConfigRaw(question.Attributes.typed(values))
		return must(fields.Diff(context.Background(), state, config, nil, nil, false))
	}
	created := must(fields.Data(nil, plan(nil, question.Olds)))
	created.SetId("id")
	return plan(created.State(), question.News).RequiresNew()
}

func names(block attributes) map[string]string {
	fields := shim.NewSchemaMap(block.toSDK())
	named := map[string]string{}
	for name := range block {
		named[name] = tfbridge.TerraformToPulumiNameV2(name, fields, nil)
	}
	return named
}
