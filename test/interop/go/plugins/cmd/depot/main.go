// Depot is a provider for the rehearsal's tests: SDKv2 and Plugin Framework resources behind one
// bridge, in the version that DEPOT_VERSION names. It has no cloud: a resource is what its state says.
package main

import (
	"context"
	"log"
	"os"
	"strings"

	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/x/muxer"
	"github.com/pulumi/pulumi-terraform-bridge/v3/unstable/metadata"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

var version = os.Getenv("DEPOT_VERSION")

// byVersion picks what version 1 has, or what later versions have.
func byVersion[T any](first, later T) T {
	if strings.HasPrefix(version, "1.") {
		return first
	}
	return later
}

func main() {
	ctx := context.Background()
	info := tfbridge.ProviderInfo{
		Name:         "depot",
		Version:      version,
		P:            pfbridge.MuxShimWithPF(ctx, shimv2.NewProvider(sdkProvider()), frameworkProvider{}),
		Resources:    map[string]*tfbridge.ResourceInfo{},
		MetadataInfo: tfbridge.NewProviderMetadata([]byte("{}")),
	}
	info.P.ResourcesMap().Range(func(name string, _ shim.Resource) bool {
		noun := strings.TrimPrefix(name, "depot_")
		info.Resources[name] = &tfbridge.ResourceInfo{
			Tok:    tokens.Type("depot:index:" + strings.ToUpper(noun[:1]) + noun[1:]),
			Fields: map[string]*tfbridge.SchemaInfo{"name": tfbridge.AutoName("name", 255, "-")},
		}
		return true
	})
	// The block keeps its name when it stops being a list, so that only its shape changes.
	info.Resources["depot_proxy"].Fields["listener"] = &tfbridge.SchemaInfo{Name: "listener"}

	// A released provider has this table from its build.
	table, err := info.P.(interface {
		ResolveDispatch(*tfbridge.ProviderInfo) (muxer.DispatchTable, error)
	}).ResolveDispatch(&info)
	if err == nil {
		err = metadata.Set(info.GetMetadata(), "mux", table)
	}
	if err != nil {
		log.Fatal(err)
	}
	pfbridge.MainWithMuxer(ctx, info.Name, info, []byte(`{"name":"depot"}`))
}
