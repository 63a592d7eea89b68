#!/usr/bin/env node
// Version 2 as a plugin. Link this file into the plugin cache as `pulumi-resource-notes`.

const pulumi = require("@pulumi/pulumi");
const { wrapProvider } = require("destale/hooks");
const { notesPlugin } = require("./notes");

pulumi.provider.main(wrapProvider(notesPlugin(2), require("./schema.json")), process.argv.slice(2));
