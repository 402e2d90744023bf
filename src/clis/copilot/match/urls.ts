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
