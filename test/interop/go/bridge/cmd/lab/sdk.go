package main

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type attributes = map[string]*schema.Schema

// Each resource is one way to mislead or break a probe.
func sdk(old bool) *schema.Provider {
	was := func(value any) any { return byVersion(old, value, nil) }
	// Version 2 keeps the default, and hides it unless `kind` is set.
	hidden := func(kind schema.ValueType, value any) *schema.Schema {
		field := optional(kind, value)
		if !old {
			field.DiffSuppressFunc = func(_, _, _ string, data *schema.ResourceData) bool {
				return data.Get("kind") != "network"
			}
		}
		return field
	}
	policy := optional(schema.TypeString, was("DELETE"))
	policy.Computed = !old
	zone := optional(schema.TypeString, was("a"))
	zone.ForceNew = true
	shouted := optional(schema.TypeString, "http")
	if !old {
		shouted.StateFunc = func(any) string { return "HTTP" }
	}
	plain := attributes{
		"name":    {Type: schema.TypeString, Required: true, ForceNew: true},
		"arn":     {Type: schema.TypeString, Computed: true},
		"note":    optional(schema.TypeString, nil),
		"comment": optional(schema.TypeString, ""),
		"prefix":  optional(schema.TypeString, was("")),
		"enabled": optional(schema.TypeBool, true),
		"force":   optional(schema.TypeBool, false),
		"retries": optional(schema.TypeInt, 0),
		"ratio":   optional(schema.TypeFloat, 0.1),
		"tier":    optional(schema.TypeString, byVersion(old, "basic", "standard")),
		"zone":    zone,
		"scheme":  shouted,
		"backend": block(schema.TypeList, attributes{"timeout": optional(schema.TypeInt, was(30))}),
		"rule": block(schema.TypeSet, attributes{
			"port":     {Type: schema.TypeInt, Required: true},
			"self":     optional(schema.TypeBool, was(false)),
			"protocol": optional(schema.TypeString, byVersion(old, "tcp", "")),
		}),
	}
	if old {
		plain["mode"] = optional(schema.TypeString, "classic")
	}
	limits := block(schema.TypeList, attributes{
		"base": optional(schema.TypeInt, nil), "step": optional(schema.TypeInt, 5), "label": optional(schema.TypeString, nil),
	})
	limits.Computed = true
	size := func() attributes { return attributes{"size": optional(schema.TypeInt, 3)} }

	return &schema.Provider{
		Schema: attributes{"account": optional(schema.TypeString, nil)},
		ConfigureContextFunc: func(_ context.Context, data *schema.ResourceData) (any, diag.Diagnostics) {
			if data.Get("account") == "closed" {
				return nil, diag.Errorf("the account is closed")
			}
			return data.Get("account"), nil
		},
		ResourcesMap: map[string]*schema.Resource{
			"sdk_plain": {Schema: plain},
			"sdk_suppressed": {Schema: attributes{
				"kind":       optional(schema.TypeString, nil),
				"cross_zone": hidden(schema.TypeBool, false),
				"target":     block(schema.TypeSet, attributes{"weight": hidden(schema.TypeInt, 1), "port": optional(schema.TypeInt, 80)}),
			}},
			"sdk_logic": planned(attributes{"policy": policy, "limits": limits}, func(diff *schema.ResourceDiff, _ any) error {
				if old {
					return nil
				}
				return errors.Join(diff.SetNew("policy", "DELETE"), diff.SetNew("limits", diff.Get("limits")))
			}),
			"sdk_fussy": planned(attributes{"handler": optional(schema.TypeString, nil), "size": optional(schema.TypeInt, 3)},
				func(diff *schema.ResourceDiff, _ any) error {
					if diff.Get("handler") == "" {
						return errors.New("handler must be set")
					}
					return nil
				}),
			"sdk_fragile": planned(attributes{"good": block(schema.TypeList, size()), "bad": block(schema.TypeList, size())},
				func(diff *schema.ResourceDiff, _ any) error {
					if diff.Get("bad.#") != 0 {
						panic("a bad block")
					}
					return nil
				}),
			"sdk_needy": planned(size(), func(_ *schema.ResourceDiff, account any) error {
				if account == "slow" {
					time.Sleep(time.Hour)
				}
				if account != "open" {
					return errors.New("no account")
				}
				return nil
			}),
		},
	}
}

func planned(fields attributes, logic func(*schema.ResourceDiff, any) error) *schema.Resource {
	return &schema.Resource{
		Schema:        fields,
		CustomizeDiff: func(_ context.Context, diff *schema.ResourceDiff, meta any) error { return logic(diff, meta) },
	}
}

func optional(kind schema.ValueType, fallback any) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, Default: fallback}
}

func block(kind schema.ValueType, fields attributes) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, Elem: &schema.Resource{Schema: fields}}
}
