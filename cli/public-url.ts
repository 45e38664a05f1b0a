export function parsePublicUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.pathname === '/') return url;
  throw new Error('--public-url needs a scheme and a host, and no path, as in https://syncsift.example.com.');
}
