// What the caller names is requested, but what a site names is not trusted: a public site must not
// be able to send a crawler to the machine that it runs on, or into that machine's network.

/** Gives a host name's IP addresses. Only some runtimes have one. */
type Resolver = ((hostname: string) => Promise<readonly string[]>) | undefined;

const IPV6_GROUPS = 8;
const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const LOCALHOST = /(?:^|\.)localhost\.*$/;

/** The blocks of IANA's special-purpose registry that can lead to a machine nearby. */
const PRIVATE_IPV4 = [
  "0.0.0.0/8", // This host
  "10.0.0.0/8",
  "100.64.0.0/10", // A carrier's or a cloud's own network
  "127.0.0.0/8",
  "169.254.0.0/16", // Link-local, where clouds keep a machine's credentials
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3", // Multicast, reserved and broadcast
];
const GLOBAL_IPV6 = "[2000::]/3";
/** After each of these prefixes comes the IPv4 address that it leads to: IPv4-mapped, NAT64 and 6to4. */
const AROUND_IPV4 = ["[::ffff:0:0]/96", "[64:ff9b::]/96", "[2002::]/16"];

/**
 * Why a redirect is not followed, if it leads from a public address to a loopback, link-local or
 * private one. A name that does not resolve counts as public, because behind a proxy none does.
 */
export async function redirectFault(
  from: string,
  to: string,
  resolve: Resolver,
): Promise<string | undefined> {
  const [source, target] = [new URL(from), new URL(to)];
  if (source.origin === target.origin) return undefined;
  if (!(await addressesOf(target, resolve)).some(isPrivate)) return undefined;
  // A site could list a private address beside its real one, to pass for a neighbour.
  const sources = await addressesOf(source, resolve);
  if (sources.length > 0 && sources.every(isPrivate)) return undefined;
  return `${source.origin} redirects to ${target.origin}, a private address: set privateRedirects to follow it`;
}

/** As the URL parser writes them, which has one spelling for `0x7f.1`, `2130706433` and the rest. */
async function addressesOf({ hostname }: URL, resolve: Resolver): Promise<string[]> {
  if (IPV4.test(hostname) || hostname.startsWith("[")) return [hostname];
  if (LOCALHOST.test(hostname)) return ["127.0.0.1"];
  const addresses = (await resolve?.(hostname).catch(() => [])) ?? [];
  // A link-local address may name its interface, as in `fe80::1%eth0`.
  return addresses.map((address) =>
    IPV4.test(address) ? address : new URL(`http://[${address.split("%")[0]}]`).hostname,
  );
}

function isPrivate(address: string): boolean {
  const bits = bitsOf(address);
  const prefix = IPV4.test(address)
    ? ""
    : AROUND_IPV4.map(bitsOf).find((around) => bits.startsWith(around));
  if (prefix === undefined) return !bits.startsWith(bitsOf(GLOBAL_IPV6));
  return PRIVATE_IPV4.some((block) => bits.startsWith(prefix + bitsOf(block)));
}

/** An address in ones and zeros. For a block, only the bits that its addresses start with. */
function bitsOf(block: string): string {
  const [address = "", length = Number.POSITIVE_INFINITY] = block.split("/");
  const bits = IPV4.test(address)
    ? address.split(".").map((byte) => Number(byte).toString(2).padStart(8, "0"))
    : groupsOf(address).map((group) => Number(`0x${group}`).toString(2).padStart(16, "0"));
  return bits.join("").slice(0, Number(length));
}

/** The groups of an IPv6 address, with the zeros that `::` stands for. */
function groupsOf(address: string): string[] {
  const [before = [], after = []] = address.split("::").map((half) => half.match(/\w+/g) ?? []);
  return [...before, ...Array(IPV6_GROUPS - before.length - after.length).fill("0"), ...after];
}
