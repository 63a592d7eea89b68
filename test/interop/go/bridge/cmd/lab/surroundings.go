package main

import (
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// "echo" takes its defaults from where it runs, as OpenStack's image_cache_path does.
var others = map[string]*schema.Provider{
	"empty":        {},
	"spare_v1.0.0": spare("a"),
	"spare_v2.0.0": spare(nil),
	"echo": {ResourcesMap: map[string]*schema.Resource{"echo_cache": {Schema: attributes{
		"home":      optional(schema.TypeString, os.Getenv("HOME")+"/.terraform/image_cache"),
		"temporary": optional(schema.TypeString, os.TempDir()),
		"working":   optional(schema.TypeString, workingFolder()),
		"proxy":     optional(schema.TypeString, os.Getenv("HTTPS_PROXY")),
		"fixed":     optional(schema.TypeString, "/var/cache"),
	}}}},
}

// Both attributes force a replacement and lose their default, but one suppresses just that change.
func spare(fallback any) *schema.Provider {
	replaced, spared := optional(schema.TypeString, fallback), optional(schema.TypeString, fallback)
	replaced.ForceNew, spared.ForceNew = true, true
	spared.DiffSuppressFunc = func(_, old, next string, _ *schema.ResourceData) bool { return old == "a" && next == "" }
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
		"spare_disk": {Schema: attributes{"replaced": replaced, "spared": spared}},
	}}
}

func workingFolder() string {
	folder, _ := os.Getwd()
	return folder
}
