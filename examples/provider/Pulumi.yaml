# Run `pulumi up`, change v1 to v2, and run it again.
name: shop
runtime: yaml
plugins:
  providers:
    - name: files
      path: v1
resources:
  motd:
    type: files:File
    properties:
      text: hello
outputs:
  name: ${motd.name}
  bytes: ${motd.bytes}
