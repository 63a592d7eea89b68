// Seeded inputs for each resource type of the `cloud` provider.

import { seeded } from "../../test/support/random.mjs";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** `staleShare` is the share of objects with a dropped default that still hold it. */
export function inputMakers(seed, staleShare) {
  const random = seeded(seed);
  const hex = (length) => random.text(length, "0123456789abcdef");
  const cidr = () => `10.${random.below(256)}.${random.below(256)}.0/24`;
  const noise = random.text(2 ** 14, BASE64);
  const blob = (length) => noise.substr(random.below(noise.length - length), length);
  const tags = (name) => ({ Name: name, "example.com/cluster": `cluster-${hex(7)}` });

  /** As Check leaves an object: its keys sorted, and those that it filled in listed. */
  function checked(given, live, stale) {
    const filled = random.chance(staleShare) ? { ...live, ...stale } : live;
    const all = { __defaults: Object.keys(filled).sort(), ...given, ...filled };
    return Object.fromEntries(Object.entries(all).sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  function rule(more, port = random.below(65536)) {
    const given = { cidrBlocks: [cidr()], description: `Allow the nodes to reach port ${port}`, ...more };
    return checked(
      { ...given, fromPort: port, toPort: port, protocol: "tcp" },
      { self: false },
      { auditMode: "OFF" },
    );
  }

  const trustPolicy = () =>
    JSON.stringify({
      Version: "2012-10-17",
      Statement: random.list(1, 2, () => ({
        Action: ["sts:AssumeRole"],
        Effect: "Allow",
        Principal: { Service: [`${hex(4)}.example.com`] },
      })),
    });

  const device = (index) =>
    checked(
      { deviceName: `/dev/xvd${"abc"[index]}`, volume: checked({ size: 20 }, {}, { kind: "standard" }) },
      {},
      {},
    );

  const Group = (name, size = 1 + random.below(3)) =>
    checked(
      {
        ingresses: Array.from({ length: size }, () => rule()),
        networkId: `net-${hex(17)}`,
        tags: tags(name),
      },
      { name: `${name}-${hex(7)}`, description: "Managed by Pulumi" },
      { revokeOnDelete: false },
    );

  const makers = {
    Group,
    Rule: () => rule({ groupId: `sg-${hex(17)}`, type: "ingress" }),
    Role: (name) =>
      checked(
        { trustPolicy: trustPolicy() },
        { name: `${name}-${hex(7)}`, maxSessionDuration: 3600 },
        { path: "/" },
      ),
    Subnet: (name) =>
      checked(
        { zone: "west-2a", cidrBlock: cidr(), networkId: `net-${hex(17)}`, tags: tags(name) },
        {},
        { assignAddress: false },
      ),
    Template: (name) =>
      checked(
        { imageId: `img-${hex(17)}`, userData: blob(2400), devices: random.list(1, 2, device) },
        { name: `${name}-${hex(7)}` },
        {},
      ),
  };
  return { makers, random, hex };
}
