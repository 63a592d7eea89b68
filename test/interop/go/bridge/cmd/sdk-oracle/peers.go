package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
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
