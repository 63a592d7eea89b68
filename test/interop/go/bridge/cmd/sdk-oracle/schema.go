package main

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// attribute is one of a destale schema file.
type attribute struct {
	Type                         string
	Attributes                   attributes
	Element                      *attribute
	Default                      json.RawMessage
	Required, Optional, Computed bool
	ForceNew, Deprecated         bool
	BridgeDefault                bool
	MaxItems                     int
}

type attributes map[string]*attribute

var valueTypes = map[string]schema.ValueType{
	"string": schema.TypeString, "bool": schema.TypeBool, "int": schema.TypeInt, "float": schema.TypeFloat,
	"list": schema.TypeList, "set": schema.TypeSet, "map": schema.TypeMap,
}

func (all attributes) toSDK() map[string]*schema.Schema {
	fields := map[string]*schema.Schema{}
	for name, each := range all {
		field := each.toSDK()
		field.Required, field.Computed = each.Required, each.Computed
		field.Optional = each.Optional || !(each.Required || each.Computed)
		fields[name] = field
	}
	return fields
}

func (each *attribute) toSDK() *schema.Schema {
	field := &schema.Schema{Type: valueTypes[each.Type], ForceNew: each.ForceNew, MaxItems: each.MaxItems}
	var declared struct{ Value any }
	if json.Unmarshal(each.Default, &declared) == nil && declared.Value != nil {
		field.Default = each.typed(declared.Value)
	}
	if each.Deprecated {
		field.Deprecated = "deprecated"
	}
	if each.Attributes != nil {
		field.Elem = &schema.Resource{Schema: each.Attributes.toSDK()}
	} else if each.Element != nil {
		field.Elem = each.Element.toSDK()
	}
	return field
}

// typed gives a value from JSON the Go types that the SDK gets from Terraform.
func (each *attribute) typed(value any) any {
	switch value := value.(type) {
	case float64:
		if each.Type == "int" {
			return int(value)
		}
	case []any:
		elements := make([]any, len(value))
		for index, element := range value {
			if each.Attributes != nil {
				elements[index] = each.Attributes.typed(element.(map[string]any))
			} else {
				elements[index] = each.Element.typed(element)
			}
		}
		return elements
	case map[string]any:
		members := map[string]any{}
		for key, member := range value {
			members[key] = each.Element.typed(member)
			// As a state holds it. In a configuration, a whole float in a map turns into an int.
			if each.Element.Type == "float" {
				members[key] = fmt.Sprint(member)
			}
		}
		return members
	}
	return value
}

func (all attributes) typed(block map[string]any) map[string]any {
	members := map[string]any{}
	for name, member := range block {
		members[name] = all[name].typed(member)
	}
	return members
}
