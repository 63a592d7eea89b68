// A stand-in for a Pulumi plugin: the real bridge over a real Terraform provider's binary. The file that
// STAND_IN names says which binary, and gives the tokens and names that the official plugin has.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/internal/shim/run"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

type description struct {
	Name, Version, Binary string
	Settings              map[string]field
	// By Terraform name.
	Resources map[string]struct {
		Token  tokens.Type
		Fields map[string]field
	}
}

// A field says how an attribute differs from what the bridge would make of it.
type field struct {
	Name          string
	MaxItemsOne   *bool
	BridgeDefault bool
	Fields        map[string]field
}

func main() {
	text, err := os.ReadFile(os.Getenv("STAND_IN"))
	must(err)
	var described description
	must(json.Unmarshal(text, &described))

	ctx := context.Background()
	provider, err := run.LocalProvider(ctx, described.Binary)
	must(err)
	defer provider.Close()

	info := tfbridge.ProviderInfo{
		P:            proto.New(ctx, provider),
		Name:         described.Name,
		Version:      described.Version,
		Config:       overlays(described.Settings),
		Resources:    map[string]*tfbridge.ResourceInfo{},
		MetadataInfo: tfbridge.NewProviderMetadata([]byte("{}")),
	}
	for name, resource := range described.Resources {
		info.Resources[name] = &tfbridge.ResourceInfo{Tok: resource.Token, Fields: overlays(resource.Fields)}
	}
	pfbridge.Main(ctx, info.Name, info, pfbridge.ProviderMetadata{PackageSchema: []byte("{}")})
}

func overlays(fields map[string]field) map[string]*tfbridge.SchemaInfo {
	infos := map[string]*tfbridge.SchemaInfo{}
	for name, each := range fields {
		info := &tfbridge.SchemaInfo{Name: each.Name, MaxItemsOne: each.MaxItemsOne}
		if each.BridgeDefault {
			info.Default = &tfbridge.DefaultInfo{ComputeDefault: priorValue}
		}
		if each.Fields != nil {
			info.Elem = &tfbridge.SchemaInfo{Fields: overlays(each.Fields)}
		}
		infos[name] = info
	}
	return infos
}

// priorValue stands for the official plugin's auto-names and defaults, which keep what a resource has.
func priorValue(_ context.Context, options tfbridge.ComputeDefaultOptions) (any, error) {
	return options.PriorValue.Mappable(), nil
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
