package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type framework struct{ old bool }

func (framework) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "framework"
}
func (framework) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (framework) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (framework) DataSources(context.Context) []func() datasource.DataSource                        { return nil }
func (f framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return server{old: f.old} }}
}

// A probe only plans, so the embedded interface stands for the other methods.
type server struct {
	resource.Resource
	old bool
}

func (server) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "framework_web_server"
}

func (s server) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	text := func(value string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString(value)}
	}
	replaces := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	zone := text("a")
	zone.PlanModifiers = replaces
	inner := map[string]schema.Attribute{
		"port":     schema.Int64Attribute{Required: true},
		"protocol": text("tcp"),
		"mode":     byVersion(s.old, text("fast"), schema.StringAttribute{Optional: true}),
	}
	nested := schema.NestedAttributeObject{Attributes: inner}
	methods := types.ListValueMust(types.StringType, []attr.Value{types.StringValue("GET")})

	response.Schema = schema.Schema{
		Attributes: map[string]schema.Attribute{
			"id":       schema.StringAttribute{Computed: true},
			"name":     schema.StringAttribute{Required: true, PlanModifiers: replaces},
			"zone":     zone,
			"comment":  text(""),
			"tier":     text(byVersion(s.old, "basic", "standard")),
			"engine":   byVersion(s.old, text("nginx"), schema.StringAttribute{Optional: true, Computed: true}),
			"legacy":   schema.StringAttribute{Optional: true, DeprecationMessage: "Unused."},
			"password": schema.StringAttribute{Optional: true, Sensitive: true, WriteOnly: true},
			"extra":    schema.DynamicAttribute{Optional: true},
			"tls":      schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(false)},
			"workers":  schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(4)},
			"ratio":    schema.Float64Attribute{Optional: true, Computed: true, Default: float64default.StaticFloat64(0.1)},
			"methods": schema.ListAttribute{
				ElementType: types.StringType, Optional: true, Computed: true, Default: listdefault.StaticValue(methods),
			},
			"admin":     schema.SingleNestedAttribute{Optional: true, Attributes: inner},
			"listeners": schema.ListNestedAttribute{Optional: true, NestedObject: nested},
			"rules":     schema.SetNestedAttribute{Optional: true, NestedObject: nested},
			"hosts":     schema.MapNestedAttribute{Optional: true, NestedObject: nested},
		},
		Blocks: map[string]schema.Block{
			"upstream": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: inner}},
		},
	}
}
