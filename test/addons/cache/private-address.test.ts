// No request or lookup is made here: the addresses are only text, and the resolver is a table.

import { BlockList } from "node:net";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { redirectFault } from "../../../bindings/addons/cache/private-address.js";

const NAMES = {
  "public.example": ["93.184.216.34", "2606:2800:220:1::1"],
  "inner.example": ["10.1.2.3"],
  "inner6.example": ["fe80::1%eth0"],
  "mapped.example": ["::ffff:192.168.0.1"],
  "mixed.example": ["93.184.216.34", "127.0.0.1"],
};
const resolve = async (name) => NAMES[name] ?? Promise.reject(new Error("no such name"));
const isRefused = async (from, to, resolver?) =>
  (await redirectFault(`http://${from}/`, `http://${to}/`, resolver)) !== undefined;

test.each(
  `127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 0 user@10.0.0.1:81
  169.254.169.254 100.100.100.200 172.31.255.255 192.168.0.1 255.255.255.255 localhost LOCALHOST. a.localhost
  [::] [::1] [0:0:0:0:0:0:0:1] [::127.0.0.1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [64:ff9b::10.0.0.1]
  [64:ff9b:1::1] [2002:c0a8:1::] [fe80::1] [fec0::1] [fd00:ec2::254] [ff02::1]`.split(/\s+/),
)("%s is private with no resolver", async (host) => {
  expect(await isRefused("public.example", host)).toBe(true);
  expect(await isRefused(host, "127.0.0.2")).toBe(false);
});

test.each(
  `8.8.8.8 172.32.0.0 100.128.0.0 [2606:4700::1] [::ffff:8.8.8.8] [64:ff9b::8.8.8.8] [2002:808:808::]
  localhost.example notlocalhost 10.0.0.1.example inner.example`.split(/\s+/),
)("%s is public with no resolver", async (host) => {
  expect(await isRefused("public.example", host)).toBe(false);
  expect(await isRefused(host, "127.0.0.2")).toBe(true);
});

test.each([
  ["public.example", "inner.example", true],
  ["public.example", "inner6.example", true],
  ["public.example", "mapped.example", true],
  ["public.example", "mixed.example", true],
  ["mixed.example", "inner.example", true],
  ["mixed.example", "mixed.example:81", true],
  ["unknown.example", "inner.example", true],
  ["inner.example", "inner6.example", false],
  ["inner.example", "public.example", false],
  ["public.example", "unknown.example", false],
])("with a resolver, whether %s may not lead to %s is %s", async (from, to, expected) =>
  expect(await isRefused(from, to, resolve)).toBe(expected),
);

test("a redirect within an origin, or between literal addresses, needs no lookup", async () => {
  const resolver = vi.fn(resolve);
  expect(await isRefused("mixed.example", "mixed.example", resolver)).toBe(false);
  expect(await isRefused("8.8.8.8", "localhost", resolver)).toBe(true);
  expect(resolver).not.toHaveBeenCalled();
});

test("an IPv4 address gets the answer of Node's BlockList, however it is written", async () => {
  const blocks = new BlockList();
  for (const block of `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
    192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/4 240.0.0.0/4`.split(/\s+/))
    blocks.addSubnet(block.split("/")[0], Number(block.split("/")[1]));
  const byte = (...edges) => fc.oneof(fc.nat(255), fc.constantFrom(...edges));
  const bytes = fc.tuple(
    byte(100, 169, 172, 192, 198, 223, 224),
    byte(0, 15, 16, 17, 18, 19, 20, 31, 32, 63, 64, 127, 128, 168, 254),
    byte(0, 1),
    fc.nat(255),
  );
  await fc.assert(
    fc.asyncProperty(bytes, async (parts) => {
      const dotted = parts.join(".");
      const hex = Buffer.from(parts).toString("hex");
      const sixToFour = `[2002:${hex.slice(0, 4)}:${hex.slice(4)}::1]`;
      for (const host of [dotted, `0x${hex}`, `[::ffff:${dotted}]`, sixToFour])
        expect(await isRefused("public.example", host)).toBe(blocks.check(dotted));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
