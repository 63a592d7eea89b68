package main

import (
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// "echo" takes its defaults from where it runs, as OpenStack's image_cache_path does.
var others = map[string]*schema.Provider{
	"empty": {},
	"echo": {ResourcesMap: map[string]*schema.Resource{"echo_cache": {Schema: attributes{
		"home":      optional(schema.TypeString, os.Getenv("HOME")+"/.terraform/image_cache"),
		"temporary": optional(schema.TypeString, os.TempDir()),
		"working":   optional(schema.TypeString, workingFolder()),
		"proxy":     optional(schema.TypeString, os.Getenv("HTTPS_PROXY")),
		"fixed":     optional(schema.TypeString, "/var/cache"),
	}}}},
}

func workingFolder() string {
	folder, _ := os.Getwd()
	return folder
}
