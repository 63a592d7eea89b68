package acme

import (
	"context"
	"errors"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type attributes = map[string]*schema.Schema

// Each resource shows one thing that an upgrade can do to a default.
func resourcesOf(major int) map[string]*schema.Resource {
	old := major == 1
	byVersion := func(first, second any) any {
		if old {
			return first
		}
		return second
	}
	// Version 2 drops the strategy's default, and refuses a strategy without a token.
	withAuth := func(others attributes) attributes {
		others["auth_token"] = &schema.Schema{Type: schema.TypeString, Optional: true, Sensitive: true}
		others[strategy] = text(byVersion("ROTATE", nil))
		return others
	}
	port := func() *schema.Schema { return &schema.Schema{Type: schema.TypeInt, Required: true} }

	// A field removed, and one deprecated.
	queue := attributes{"delivery": text("once"), "encoding": text("utf8")}
	if old {
		queue["legacy_mode"] = text("classic")
	} else {
		queue["encoding"].Deprecated = "Queues are always UTF-8."
	}
	// Live defaults that Check can hide: behind a conflict, and in a function.
	topic := attributes{
		"retention_policy": text(nil),
		"retention_days":   number(7),
		"region": {
			Type: schema.TypeString, Optional: true, DefaultFunc: schema.EnvDefaultFunc("ACME_REGION", "north"),
		},
	}
	if !old {
		topic["retention_days"].ConflictsWith = []string{"retention_policy"}
	}
	zone := forceNew(text(byVersion("a", nil)))
	zone.Computed = !old

	resources := map[string]*schema.Resource{
		"acme_cache": resource(withAuth(attributes{
			"description": text(nil),
			"nodes":       number(nil),
			"port":        number(6379),
			"tls":         {Type: schema.TypeBool, Optional: true, Default: false},
			"tags":        {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		})),
		"acme_queue": resource(queue),
		"acme_topic": resource(topic),
		"acme_gateway": resource(attributes{
			"backend": blocks(schema.TypeList, 1, withAuth(attributes{"port": port(), "timeout": number(30)})),
		}),
		"acme_router": resource(attributes{
			"route": blocks(schema.TypeList, 0, withAuth(attributes{"port": port(), "weight": number(1)})),
		}),
		// A stale default in a set, and a set with only a live one.
		"acme_firewall": resource(attributes{
			"rule": blocks(schema.TypeSet, 0, withAuth(attributes{"port": port(), "protocol": text("tcp")})),
		}),
		"acme_balancer": resource(attributes{
			"listener": blocks(schema.TypeSet, 0, attributes{"port": port(), "protocol": text("tcp")}),
		}),
		// A ForceNew attribute loses its default: outright, and by becoming computed.
		"acme_volume": resource(attributes{"zone": forceNew(text(byVersion("a", nil)))}),
		"acme_disk":   resource(attributes{"zone": zone}),
		// A default changes: in place, and on a ForceNew attribute.
		"acme_bucket":  resource(attributes{"tier": text(byVersion("basic", "standard"))}),
		"acme_address": resource(attributes{"sku": forceNew(text(byVersion("basic", "standard")))}),
		"acme_job":     job(),
	}
	if !old {
		for _, name := range []string{"acme_cache", "acme_gateway", "acme_router", "acme_firewall"} {
			upgrade(resources[name])
		}
	}
	return resources
}

// A job is created and then fails with `failure`, or makes `started_file` and hangs until cancelled.
func job() *schema.Resource {
	job := resource(attributes{"failure": text(nil), "started_file": text(nil), "payload": text(nil)})
	job.CreateContext = func(ctx context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
		data.SetId(data.Get("name").(string))
		if failure := data.Get("failure").(string); failure != "" {
			return diag.FromErr(errors.New(failure))
		}
		if path := data.Get("started_file").(string); path != "" {
			must(os.WriteFile(path, nil, 0o600))
			<-ctx.Done()
			return diag.FromErr(ctx.Err())
		}
		return nil
	}
	return job
}

func resource(fields attributes) *schema.Resource {
	nothing := func(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil }
	made := &schema.Resource{
		Schema: fields,
		CreateContext: func(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
			data.SetId(data.Get("name").(string))
			return nil
		},
		ReadContext:   nothing,
		DeleteContext: nothing,
	}
	for _, field := range fields {
		if !field.ForceNew {
			made.UpdateContext = nothing
		}
	}
	fields["name"] = &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true}
	return made
}

func text(fallback any) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Default: fallback}
}

func number(fallback any) *schema.Schema {
	return &schema.Schema{Type: schema.TypeInt, Optional: true, Default: fallback}
}

func forceNew(field *schema.Schema) *schema.Schema {
	field.ForceNew = true
	return field
}

func blocks(kind schema.ValueType, maxItems int, fields attributes) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, MaxItems: maxItems, Elem: &schema.Resource{Schema: fields}}
}
