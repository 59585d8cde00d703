export function parseUrl(url: string | URL, base?: string | URL): URL | undefined {
  try {
    return new URL(url, base);
  } catch {
    return undefined;
  }
}

export function isWebUrl(url: URL): boolean {
  return url.protocol === "https:" || url.protocol === "http:";
}

/**
 * A URL's path and query as a target. `search` hides a trailing `?`, which is part of the request.
 * The empty host in front keeps a path like `//a/b` from being read as host `a`.
 */
export function targetOfUrl(url: URL): string {
  const endsInQuestionMark = url.search === "" && /^[^#]*\?/.test(url.href);
  return `//${url.pathname}${endsInQuestionMark ? "?" : url.search}`;
}
