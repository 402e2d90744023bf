import { matchesWildcard } from '../../../text/wildcard.ts';

export interface UrlPattern {
  scheme: string;
  /** A host, or `*.host`. */
  host: string;
  port: string;
  path: string;
}

/** A pattern with no scheme is for https only. */
export function parseUrlPattern(text: string): UrlPattern {
  const [, scheme = 'https', host = '', port = '', path = ''] =
    /^(?:([a-z]+):\/\/)?([^/:]*)(?::(\d+))?(.*)$/is.exec(text.trim()) ?? [];
  return { scheme: scheme.toLowerCase(), host: host.toLowerCase(), port, path: path === '/' ? '' : path };
}

/** `*.host` covers the host itself, and a path only itself unless it ends in `*`. */
export function matchesUrl({ scheme, host, port, path }: UrlPattern, url: URL): boolean {
  const hostFits = host.startsWith('*.')
    ? `.${url.hostname}`.endsWith(host.slice(1))
    : host === '*' || host === url.hostname;
  const pathFits = path === '' || matchesWildcard(path, url.pathname);
  return hostFits && pathFits && url.protocol === `${scheme}:` && url.port === port;
}
