// The real OpenStack provider on the real bridge. Its tokens are `openstack:index:TERRAFORM_NAME`.
package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"
)

func main() {
	provider := openstack.Provider()
	info := tfbridge.ProviderInfo{
		Name:      "openstack",
		Version:   "5.0.0",
		P:         shimv2.NewProvider(provider),
		Resources: map[string]*tfbridge.ResourceInfo{},
	}
	for name := range provider.ResourcesMap {
		info.Resources[name] = &tfbridge.ResourceInfo{Tok: tokens.Type("openstack:index:" + name)}
	}
	info.SetAutonaming(255, "-")
	tfbridge.Main(info.Name, info.Version, info, []byte(`{"name":"openstack"}`))
}
