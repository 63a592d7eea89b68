// A schema and its values as Terraform itself holds them.
package main

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

const unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// A collection of objects has an Element of kind "object".
type spec struct {
	Kind                                           string
	Block, Required, Optional, Computed, WriteOnly bool
	Element                                        *spec
	Attributes                                     specs
	Default                                        any
	Modifiers                                      []string
}

type specs map[string]*spec

var nesting = map[string]configschema.NestingMode{
	"object": configschema.NestingSingle,
	"list":   configschema.NestingList,
	"set":    configschema.NestingSet,
	"map":    configschema.NestingMap,
}

func (s *spec) members() specs {
	if s.Element != nil {
		return s.Element.Attributes
	}
	return s.Attributes
}

func (all specs) terraformBlock() *configschema.Block {
	block := &configschema.Block{
		Attributes: map[string]*configschema.Attribute{},
		BlockTypes: map[string]*configschema.NestedBlock{},
	}
	for name, s := range all {
		if s.Block {
			block.BlockTypes[name] = &configschema.NestedBlock{Nesting: nesting[s.Kind], Block: *s.members().terraformBlock()}
			continue
		}
		attribute := &configschema.Attribute{Required: s.Required, Optional: s.Optional, Computed: s.Computed}
		if s.members() == nil {
			attribute.Type = s.terraformType()
		} else {
			attribute.NestedType = &configschema.Object{Nesting: nesting[s.Kind], Attributes: s.members().terraformBlock().Attributes}
		}
		block.Attributes[name] = attribute
	}
	return block
}

func (s *spec) terraformType() cty.Type {
	switch s.Kind {
	case "bool":
		return cty.Bool
	case "string":
		return cty.String
	case "dynamic":
		return cty.DynamicPseudoType
	case "list":
		return cty.List(s.Element.terraformType())
	case "set":
		return cty.Set(s.Element.terraformType())
	case "map":
		return cty.Map(s.Element.terraformType())
	case "object":
		members := map[string]cty.Type{}
		for name, member := range s.Attributes {
			members[name] = member.terraformType()
		}
		return cty.Object(members)
	}
	return cty.Number
}

func (s *spec) value(given any) cty.Value {
	switch given := given.(type) {
	case bool:
		return cty.BoolVal(given)
	case float64:
		return cty.NumberFloatVal(given)
	case string:
		if given == unknown {
			return cty.UnknownVal(s.terraformType())
		}
		return cty.StringVal(given)
	case []any:
		return s.sequence(given)
	case map[string]any:
		return s.record(given)
	}
	if s.Block && s.Element != nil {
		return s.sequence(nil)
	}
	return cty.NullVal(s.terraformType())
}

func (s *spec) sequence(given []any) cty.Value {
	element := s.Element
	if s.Kind == "dynamic" {
		element = s
	}
	elements := []cty.Value{}
	for _, each := range given {
		elements = append(elements, element.value(each))
	}
	switch {
	case s.Kind == "dynamic":
		return cty.TupleVal(elements)
	case s.Kind == "set" && len(elements) == 0:
		return cty.SetValEmpty(element.terraformType())
	case s.Kind == "set":
		return cty.SetVal(elements)
	case len(elements) == 0:
		return cty.ListValEmpty(element.terraformType())
	}
	return cty.ListVal(elements)
}

func (s *spec) record(given map[string]any) cty.Value {
	members := map[string]cty.Value{}
	if s.Kind == "object" {
		for name, member := range s.Attributes {
			members[name] = member.value(given[name])
		}
		return cty.ObjectVal(members)
	}
	if len(given) == 0 {
		return cty.MapValEmpty(s.Element.terraformType())
	}
	for key, each := range given {
		members[key] = s.Element.value(each)
	}
	return cty.MapVal(members)
}

func (s *spec) encode(value cty.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(value, s.terraformType()))}
}

func (s *spec) decode(value *tfprotov6.DynamicValue) cty.Value {
	return must(msgpack.Unmarshal(value.MsgPack, s.terraformType()))
}

func toJSON(value cty.Value) any {
	kind := value.Type()
	switch {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return nil
	case kind == cty.Bool:
		return value.True()
	case kind == cty.String:
		return value.AsString()
	case kind == cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return number
	case kind.IsObjectType() || kind.IsMapType():
		members := map[string]any{}
		for key, each := range value.AsValueMap() {
			members[key] = toJSON(each)
		}
		return members
	}
	elements := []any{}
	for _, each := range value.AsValueSlice() {
		elements = append(elements, toJSON(each))
	}
	return elements
}
