package main

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

type timing struct {
	Milliseconds float64 `json:"ms"`
	Result       any     `json:"result"`
}

// best runs the work at least twice and for at least a second, and keeps its fastest run.
func best(work func() any) timing {
	fastest := timing{Milliseconds: math.Inf(1)}
	for started, runs := time.Now(), 0; runs < 2 || time.Since(started) < time.Second; runs++ {
		start := time.Now()
		fastest.Result = work()
		fastest.Milliseconds = min(fastest.Milliseconds, time.Since(start).Seconds()*1000)
	}
	return fastest
}

// timeHashes times the SDK's hash function alone, on values that it has already read.
func timeHashes(question setQuestion) timing {
	set := readSet(question.Set, question.Elements)
	elements := set.List()
	return best(func() any {
		codes := make([]int, len(elements))
		for index, element := range elements {
			codes[index] = set.F(element)
		}
		return codes
	})
}

// timeDiff times the bridge's Diff, called in process. Its values have Pulumi's names and shapes.
func timeDiff(question changeQuestion) timing {
	const urn = "urn:pulumi:dev::bench::cloud:index:Thing::thing"
	succeed := func(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
		data.SetId("id")
		return nil
	}
	upstream := shim.NewProvider(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"cloud_thing": {
		Schema:        question.Attributes.toSDK(),
		CreateContext: succeed, ReadContext: succeed, UpdateContext: succeed, DeleteContext: succeed,
	}}})
	info := tfbridge.ProviderInfo{
		P: upstream, Name: "cloud", EnableAccurateBridgePreview: true,
		Resources: map[string]*tfbridge.ResourceInfo{"cloud_thing": {Tok: "cloud:index:Thing"}},
	}
	ctx := context.Background()
	provider := tfbridge.NewProvider(ctx, nil, "cloud", "1.0.0", upstream, info, []byte("{}"))
	olds, news := must(structpb.NewStruct(question.Olds)), must(structpb.NewStruct(question.News))
	created := must(provider.Create(ctx, &rpc.CreateRequest{Urn: urn, Properties: olds}))
	request := &rpc.DiffRequest{Id: created.Id, Urn: urn, Olds: created.Properties, OldInputs: olds, News: news}
	return best(func() any {
		paths := []string{}
		for path := range must(provider.Diff(ctx, request)).DetailedDiff {
			paths = append(paths, path)
		}
		return paths
	})
}

// stripRules are one block's, worked out beforehand: the keys whose defaults are gone, with their former values.
type stripRules struct {
	Stale  map[string][]any
	Blocks map[string]*stripRules
}

type migrateQuestion struct {
	From, To, Indent string
	Rules            map[string]*stripRules
}

// timeMigrate decodes into Pulumi's own state types, strips and encodes.
func timeMigrate(question migrateQuestion) timing {
	input := must(os.ReadFile(question.From))
	timed := best(func() any {
		var state struct {
			Version    int                  `json:"version"`
			Deployment apitype.DeploymentV3 `json:"deployment"`
		}
		check(json.Unmarshal(input, &state))
		for _, resource := range state.Deployment.Resources {
			question.Rules[string(resource.Type)].strip(resource.Inputs)
		}
		if question.Indent == "" {
			return must(json.Marshal(state))
		}
		return must(json.MarshalIndent(state, "", question.Indent))
	})
	check(os.WriteFile(question.To, timed.Result.([]byte), 0o600))
	return timing{Milliseconds: timed.Milliseconds}
}

func (rules *stripRules) strip(value any) {
	if rules == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			rules.strip(element)
		}
	case map[string]any:
		if listed, ok := value["__defaults"].([]any); ok {
			value["__defaults"] = slices.DeleteFunc(listed, func(entry any) bool {
				key, _ := entry.(string)
				stale := slices.Contains(rules.Stale[key], value[key])
				if stale {
					delete(value, key)
				}
				return stale
			})
		}
		for key, inner := range rules.Blocks {
			inner.strip(value[key])
		}
	}
}
