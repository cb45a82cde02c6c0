/** Workers have a location too, but Node has none. */
function page(): Location | undefined {
  return (globalThis as { location?: Location }).location;
}

/** Completes the short forms. Without a scheme, a page served over HTTPS gets wss://, as it may use no other. */
function asUrl(text: string): string {
  if (text.includes('://')) return text.replace(/^http(s?):/i, 'ws$1:');
  const scheme = page()?.protocol === 'https:' ? 'wss://' : 'ws://';
  if (text.startsWith('//')) return scheme + text.slice(2);
  if (text.startsWith('/')) return `${scheme}${page()?.host ?? '?'}${text}`;
  return scheme + text.replace(/^:?(?=[0-9]+$)/, '127.0.0.1:');
}

/** The WebSocket URL for an address as people type it, or an Error that says what is wrong with it. */
export function parseAddress(typed: string): URL | Error {
  const refuse = (cause: string): Error => new Error(`"${typed}" is not a server address: ${cause}`);
  let url: URL;
  try {
    url = new URL(asUrl(typed.trim()));
  } catch {
    return refuse('write HOST:PORT, [IPV6]:PORT or a URL, with a port up to 65535');
  }
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:')
    return refuse('a browser reaches only ws:// and wss:// listeners');
  url.hash = '';
  return url;
}
