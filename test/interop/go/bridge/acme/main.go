// Package acme is a small Terraform provider on the real Pulumi bridge, in two major versions.
// It has no cloud behind it: a resource is whatever its state says.
package acme

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// Main serves one major version as a Pulumi plugin. With the argument "destale-schema" it prints
// that version's true schema instead.
func Main(major int) {
	resources := resourcesOf(major)
	info := bridged(resources, fmt.Sprintf("%d.0.0", major))
	if len(os.Args) == 2 && os.Args[1] == "destale-schema" {
		must(json.NewEncoder(os.Stdout).Encode(describe(info, resources)))
		return
	}

	quiet := diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never})
	generated, err := tfgen.GenerateSchemaWithOptions(tfgen.GenerateSchemaOptions{
		ProviderInfo: info, DiagnosticsSink: quiet, XInMemoryDocs: true,
	})
	must(err)
	generated.PackageSpec.Version = info.Version
	pulumiSchema, err := json.Marshal(generated.PackageSpec)
	must(err)

	if path := os.Getenv("ACME_CALL_LOG"); path != "" {
		must(serveRecording(path, info, pulumiSchema))
		return
	}
	tfbridge.Main(info.Name, info.Version, info, pulumiSchema)
}

func bridged(resources map[string]*schema.Resource, version string) tfbridge.ProviderInfo {
	overlays := map[string]*tfbridge.ResourceInfo{}
	for name := range resources {
		noun := strings.TrimPrefix(name, "acme_")
		overlays[name] = &tfbridge.ResourceInfo{
			Tok:    tokens.Type("acme:index/" + noun + ":" + strings.ToUpper(noun[:1]) + noun[1:]),
			Docs:   &tfbridge.DocInfo{Markdown: []byte(" ")},
			Fields: map[string]*tfbridge.SchemaInfo{"name": tfbridge.AutoName("name", 255, "-")},
		}
	}
	overlays["acme_cache"].Fields["description"] = &tfbridge.SchemaInfo{
		Default: &tfbridge.DefaultInfo{Value: "Managed by Pulumi"},
	}
	return tfbridge.ProviderInfo{
		Name:      "acme",
		Version:   version,
		P:         shimv2.NewProvider(&schema.Provider{ResourcesMap: resources}),
		Resources: overlays,
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
