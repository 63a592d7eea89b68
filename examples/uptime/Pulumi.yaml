# A program for version 2.
name: shop
runtime: yaml
plugins:
  providers:
    - name: uptime
      path: dist/v2
resources:
  web:
    type: uptime:Monitor
    properties:
      host: Shop.Example.com
      port: "443"
      protocol: https
      alerts: [{ channel: pager }]
outputs:
  pingKey: ${web.pingKey}
