// A schema as the Framework holds it, with the Framework's own defaults and stock plan modifiers.
package main

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float32default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float32planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int32default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int32planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The Framework has a package of each for every type.
type kind struct {
	attribute, nestedAttribute, block any
	// In the order of modifierNames.
	modifiers []any
	static    func(attr.Value) any
}

var modifierNames = map[string]int{
	"requiresReplace": 0, "requiresReplaceIfConfigured": 1, "useStateForUnknown": 2, "useNonNullStateForUnknown": 3, "custom": 4,
}

var kinds = map[string]kind{
	"bool": {
		attribute: schema.BoolAttribute{},
		modifiers: []any{boolplanmodifier.RequiresReplace(), boolplanmodifier.RequiresReplaceIfConfigured(), boolplanmodifier.UseStateForUnknown(), boolplanmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return booldefault.StaticBool(v.(types.Bool).ValueBool()) },
	},
	"string": {
		attribute: schema.StringAttribute{},
		modifiers: []any{stringplanmodifier.RequiresReplace(), stringplanmodifier.RequiresReplaceIfConfigured(), stringplanmodifier.UseStateForUnknown(), stringplanmodifier.UseNonNullStateForUnknown(), custom{}},
		static:    func(v attr.Value) any { return stringdefault.StaticString(v.(types.String).ValueString()) },
	},
	"int32": {
		attribute: schema.Int32Attribute{},
		modifiers: []any{int32planmodifier.RequiresReplace(), int32planmodifier.RequiresReplaceIfConfigured(), int32planmodifier.UseStateForUnknown(), int32planmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return int32default.StaticInt32(v.(types.Int32).ValueInt32()) },
	},
	"int64": {
		attribute: schema.Int64Attribute{},
		modifiers: []any{int64planmodifier.RequiresReplace(), int64planmodifier.RequiresReplaceIfConfigured(), int64planmodifier.UseStateForUnknown(), int64planmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return int64default.StaticInt64(v.(types.Int64).ValueInt64()) },
	},
	"float32": {
		attribute: schema.Float32Attribute{},
		modifiers: []any{float32planmodifier.RequiresReplace(), float32planmodifier.RequiresReplaceIfConfigured(), float32planmodifier.UseStateForUnknown(), float32planmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return float32default.StaticFloat32(v.(types.Float32).ValueFloat32()) },
	},
	"float64": {
		attribute: schema.Float64Attribute{},
		modifiers: []any{float64planmodifier.RequiresReplace(), float64planmodifier.RequiresReplaceIfConfigured(), float64planmodifier.UseStateForUnknown(), float64planmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return float64default.StaticFloat64(v.(types.Float64).ValueFloat64()) },
	},
	"number": {
		attribute: schema.NumberAttribute{},
		modifiers: []any{numberplanmodifier.RequiresReplace(), numberplanmodifier.RequiresReplaceIfConfigured(), numberplanmodifier.UseStateForUnknown(), numberplanmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return numberdefault.StaticBigFloat(v.(types.Number).ValueBigFloat()) },
	},
	"dynamic": {
		attribute: schema.DynamicAttribute{},
		modifiers: []any{dynamicplanmodifier.RequiresReplace(), dynamicplanmodifier.RequiresReplaceIfConfigured(), dynamicplanmodifier.UseStateForUnknown(), dynamicplanmodifier.UseNonNullStateForUnknown()},
		static:    func(v attr.Value) any { return dynamicdefault.StaticValue(v.(types.Dynamic)) },
	},
	"list": {
		attribute:       schema.ListAttribute{},
		nestedAttribute: schema.ListNestedAttribute{},
		block:           schema.ListNestedBlock{},
		modifiers:       []any{listplanmodifier.RequiresReplace(), listplanmodifier.RequiresReplaceIfConfigured(), listplanmodifier.UseStateForUnknown(), listplanmodifier.UseNonNullStateForUnknown()},
		static:          func(v attr.Value) any { return listdefault.StaticValue(v.(types.List)) },
	},
	"set": {
		attribute:       schema.SetAttribute{},
		nestedAttribute: schema.SetNestedAttribute{},
		block:           schema.SetNestedBlock{},
		modifiers:       []any{setplanmodifier.RequiresReplace(), setplanmodifier.RequiresReplaceIfConfigured(), setplanmodifier.UseStateForUnknown(), setplanmodifier.UseNonNullStateForUnknown()},
		static:          func(v attr.Value) any { return setdefault.StaticValue(v.(types.Set)) },
	},
	"map": {
		attribute:       schema.MapAttribute{},
		nestedAttribute: schema.MapNestedAttribute{},
		modifiers:       []any{mapplanmodifier.RequiresReplace(), mapplanmodifier.RequiresReplaceIfConfigured(), mapplanmodifier.UseStateForUnknown(), mapplanmodifier.UseNonNullStateForUnknown()},
		static:          func(v attr.Value) any { return mapdefault.StaticValue(v.(types.Map)) },
	},
	"object": {
		nestedAttribute: schema.SingleNestedAttribute{},
		block:           schema.SingleNestedBlock{},
		modifiers:       []any{objectplanmodifier.RequiresReplace(), objectplanmodifier.RequiresReplaceIfConfigured(), objectplanmodifier.UseStateForUnknown(), objectplanmodifier.UseNonNullStateForUnknown()},
		static:          func(v attr.Value) any { return objectdefault.StaticValue(v.(types.Object)) },
	},
}

func (all specs) attributes() map[string]schema.Attribute {
	built := map[string]schema.Attribute{}
	for name, s := range all {
		if !s.Block {
			built[name] = s.framework().(schema.Attribute)
		}
	}
	return built
}

func (all specs) blocks() map[string]schema.Block {
	built := map[string]schema.Block{}
	for name, s := range all {
		if s.Block {
			built[name] = s.framework().(schema.Block)
		}
	}
	return built
}

// The Framework's attribute and block types share their fields' names, and nothing else.
func (s *spec) framework() any {
	of, members := kinds[s.Kind], s.members()
	empty := of.attribute
	fields := map[string]any{"Required": s.Required, "Optional": s.Optional, "Computed": s.Computed, "WriteOnly": s.WriteOnly}
	if members != nil {
		fields["Attributes"], fields["Blocks"] = members.attributes(), members.blocks()
	}
	switch {
	case s.Block:
		empty = of.block
		fields["NestedObject"] = schema.NestedBlockObject{
			Attributes: members.attributes(), Blocks: members.blocks(), PlanModifiers: s.elementModifiers(),
		}
	case members != nil:
		empty = of.nestedAttribute
		fields["NestedObject"] = schema.NestedAttributeObject{Attributes: members.attributes(), PlanModifiers: s.elementModifiers()}
	case s.Element != nil:
		fields["ElementType"] = s.Element.framework().(schema.Attribute).GetType()
	}

	built := reflect.New(reflect.TypeOf(empty)).Elem()
	for name, value := range fields {
		if field := built.FieldByName(name); field.IsValid() {
			field.Set(reflect.ValueOf(value))
		}
	}
	modifiers := built.FieldByName("PlanModifiers")
	for _, name := range s.Modifiers {
		modifiers.Set(reflect.Append(modifiers, reflect.ValueOf(of.modifiers[modifierNames[name]])))
	}
	if s.Default != nil {
		valueType := built.Interface().(schema.Attribute).GetType()
		raw := must(s.encode(s.value(s.Default)).Unmarshal(valueType.TerraformType(ctx)))
		built.FieldByName("Default").Set(reflect.ValueOf(of.static(must(valueType.ValueFromTerraform(ctx, raw)))))
	}
	return built.Interface()
}

func (s *spec) elementModifiers() (modifiers []planmodifier.Object) {
	if s.Element == nil {
		return nil
	}
	for _, name := range s.Element.Modifiers {
		modifiers = append(modifiers, kinds["object"].modifiers[modifierNames[name]].(planmodifier.Object))
	}
	return modifiers
}

// Plans "custom" for an unknown.
type custom struct{}

func (custom) Description(context.Context) string         { return "" }
func (custom) MarkdownDescription(context.Context) string { return "" }

func (custom) PlanModifyString(_ context.Context, request planmodifier.StringRequest, response *planmodifier.StringResponse) {
	if request.PlanValue.IsUnknown() {
		response.PlanValue = types.StringValue("custom")
	}
}
