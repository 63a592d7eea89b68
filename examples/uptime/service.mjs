// A stand-in for the uptime service, in memory. Like many real ones, it lower-cases names, sorts what has
// no order, gives `{}` and `[]` for what is not set, shows a key only once, and has fields of its own.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export async function startService(apiKey) {
  const monitors = new Map();
  const writes = [];

  function store(id, { name, host, port, protocol, regions = [], labels = {}, alerts = [] }) {
    const sorted = alerts
      .map((alert) => ({ ...alert, id: `${id}/${alert.channel}` }))
      .sort((a, b) => a.channel.localeCompare(b.channel));
    const monitor = { id, name, host: host.toLowerCase(), port, protocol, labels, status: "up" };
    return monitors.set(id, { ...monitor, regions: regions.toSorted(), alerts: sorted }).get(id);
  }

  function answer(method, key, body) {
    if (method !== "GET") writes.push(method);
    if (method === "POST") return { ...store(`mon-${randomUUID()}`, body), key: `ping-${randomUUID()}` };
    const monitor = monitors.get(key) ?? [...monitors.values()].find(({ name }) => name === key);
    if (monitor && method === "PUT") return store(monitor.id, body);
    if (monitor && method === "DELETE") monitors.delete(monitor.id);
    return monitor;
  }

  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "null");
    if (request.headers.authorization !== `Bearer ${apiKey}`) return response.writeHead(401).end("wrong key");
    const monitor = answer(request.method, decodeURIComponent(request.url.split("/")[2] ?? ""), body);
    response.writeHead(monitor ? 200 : 404).end(JSON.stringify(monitor));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, monitors, writes, store, server };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await startService("example");
  console.log(`export UPTIME_URL=${url} UPTIME_API_KEY=example`);
}
