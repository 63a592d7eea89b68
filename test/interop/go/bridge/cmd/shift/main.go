// A bridged provider whose upgrade holds one of each hazard. One binary serves every version:
// SHIFT_VERSION says which. There is no cloud behind it.
package main

import (
	"encoding/json"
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

func main() {
	version := os.Getenv("SHIFT_VERSION")
	provider := providerOf(version)
	info := tfbridge.ProviderInfo{
		Name: "shift", Version: version, P: shimv2.NewProvider(provider), Resources: overlaysOf(provider),
	}
	quiet := diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never})
	generated, err := tfgen.GenerateSchemaWithOptions(tfgen.GenerateSchemaOptions{
		ProviderInfo: info, DiagnosticsSink: quiet, XInMemoryDocs: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	generated.PackageSpec.Version = version
	pulumiSchema, err := json.Marshal(generated.PackageSpec)
	if err != nil {
		log.Fatal(err)
	}
	tfbridge.Main(info.Name, version, info, pulumiSchema)
}

func overlaysOf(provider *schema.Provider) map[string]*tfbridge.ResourceInfo {
	overlays := map[string]*tfbridge.ResourceInfo{}
	for name := range provider.ResourcesMap {
		overlays[name] = &tfbridge.ResourceInfo{
			Tok:  tokens.Type(tokenOf(strings.TrimPrefix(name, "shift_"))),
			Docs: &tfbridge.DocInfo{Markdown: []byte(" ")},
		}
	}
	if machine, renamed := overlays["shift_machine"]; renamed {
		former := tokenOf("server")
		machine.Aliases = []tfbridge.AliasInfo{{Type: &former}}
	}
	return overlays
}

func tokenOf(noun string) string {
	return "shift:index/" + noun + ":" + strings.ToUpper(noun[:1]) + noun[1:]
}
