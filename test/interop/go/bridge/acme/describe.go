package acme

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

type object = map[string]any

// describe gives the complete destale schema, read from the very definitions that the plugin serves.
func describe(info tfbridge.ProviderInfo, resources map[string]*schema.Resource) object {
	described := object{}
	for name, overlay := range info.Resources {
		described[string(overlay.Tok)] = object{
			"terraformName": name,
			"attributes":    describeBlock(resources[name].Schema, overlay.Fields),
		}
	}
	return object{
		"format": 1, "provider": info.Name, "version": info.Version, "complete": true, "resources": described,
	}
}

func describeBlock(fields attributes, overlays map[string]*tfbridge.SchemaInfo) object {
	block := object{}
	for name, field := range fields {
		block[name] = describeAttribute(field, overlays[name])
	}
	return block
}

func describeAttribute(field *schema.Schema, overlay *tfbridge.SchemaInfo) object {
	attribute := object{"type": strings.ToLower(strings.TrimPrefix(field.Type.String(), "Type"))}
	for flag, set := range map[string]bool{
		"required":      field.Required,
		"optional":      field.Optional,
		"computed":      field.Computed,
		"forceNew":      field.ForceNew,
		"sensitive":     field.Sensitive,
		"deprecated":    field.Deprecated != "",
		"bridgeDefault": overlay != nil && overlay.HasDefault(),
	} {
		if set {
			attribute[flag] = true
		}
	}
	if field.Default != nil {
		attribute["default"] = object{"value": field.Default}
	} else if field.DefaultFunc != nil {
		attribute["default"] = "func"
	}
	if field.MaxItems > 0 {
		attribute["maxItems"] = field.MaxItems
	}
	if field.ConflictsWith != nil {
		attribute["conflictsWith"] = field.ConflictsWith
	}
	switch element := field.Elem.(type) {
	case *schema.Resource:
		attribute["attributes"] = describeBlock(element.Schema, nil)
	case *schema.Schema:
		attribute["element"] = describeAttribute(element, nil)
	}
	return attribute
}
