package acme

import (
	"context"
	"encoding/json"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// A recorder writes down the new inputs that reach the provider. The engine's own log shows only
// what it sent, which is not the same behind a proxy.
type recorder struct {
	rpc.ResourceProviderServer
	version string
	log     *os.File
}

func serveRecording(path string, info tfbridge.ProviderInfo, pulumiSchema []byte) error {
	log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return provider.Main(info.Name, func(host *provider.HostClient) (rpc.ResourceProviderServer, error) {
		bridge := tfbridge.NewProvider(context.Background(), host, info.Name, info.Version, info.P, info, pulumiSchema)
		return recorder{bridge, info.Version, log}, nil
	})
}

func (r recorder) record(method, urn string, news map[string]any) {
	must(json.NewEncoder(r.log).Encode(object{"version": r.version, "method": method, "urn": urn, "news": news}))
}

func (r recorder) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	r.record("Check", request.Urn, request.News.AsMap())
	return r.ResourceProviderServer.Check(ctx, request)
}

func (r recorder) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	r.record("Diff", request.Urn, request.News.AsMap())
	return r.ResourceProviderServer.Diff(ctx, request)
}

func (r recorder) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	r.record("Update", request.Urn, request.News.AsMap())
	return r.ResourceProviderServer.Update(ctx, request)
}
