// Lab is several Terraform providers for the probe's tests, chosen by the name that it runs under:
// terraform-provider-sdk and terraform-provider-framework, each as _v1.0.0 and _v2.0.0, and those
// in surroundings.go.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
)

func main() {
	name := filepath.Base(os.Args[0])
	old := strings.HasSuffix(name, "_v1.0.0")
	var err error
	if strings.Contains(name, "framework") {
		options := providerserver.ServeOpts{Address: "example.com/lab/framework", ProtocolVersion: 6}
		err = providerserver.Serve(context.Background(), func() provider.Provider { return framework{old} }, options)
	} else if other, found := others[strings.TrimPrefix(name, "terraform-provider-")]; found {
		err = tf5server.Serve("example.com/lab/other", other.GRPCProvider)
	} else {
		err = tf5server.Serve("example.com/lab/sdk", func() tfprotov5.ProviderServer { return sdk(old).GRPCProvider() })
	}
	if err != nil {
		log.Fatal(err)
	}
}

func byVersion[T any](old bool, first, second T) T {
	if old {
		return first
	}
	return second
}
