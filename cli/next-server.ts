import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { get } from 'node:http';
import { createRequire } from 'node:module';
import { createServer, isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const HEALTH_POLL_INTERVAL_MS = 20;

/** Returns the port that can be bound. Next.js would report a port that is in use with a stack trace. */
export async function probePort(host: string, port: number): Promise<number> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE')
      throw new Error(`Port ${port} is in use. Stop the process that uses it, or choose another port with --port.`);
    throw new Error(`Cannot listen on ${host}, port ${port} (${code}). Check --host and --port.`);
  }
  const boundPort = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return boundPort;
}

/** Runs the built dashboard in this process, and resolves to its URL once it responds. Awaits `beforeLoad` first. */
export async function startNextServer(host: string, port: number, beforeLoad?: () => Promise<void>): Promise<string> {
  const entryPoint = fileURLToPath(new URL('../app/server.js', import.meta.url));
  if (!existsSync(entryPoint)) throw new Error('The dashboard has not been built. Run `npm run build`.');
  await beforeLoad?.();
  Object.assign(process.env, { HOSTNAME: host, PORT: String(port), NEXT_TELEMETRY_DISABLED: '1' });
  const address = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;

  // Next.js has no option to disable its start-up banner.
  const { log } = console;
  console.log = () => {};
  try {
    createRequire(import.meta.url)(entryPoint);
    while (!(await isResponding(`${address}/healthz`))) await sleep(HEALTH_POLL_INTERVAL_MS);
  } finally {
    console.log = log;
  }
  return address;
}

function isResponding(url: string): Promise<boolean> {
  return new Promise((resolve) => {
    get(url, { agent: false }, (response) => resolve(Boolean(response.resume()))).on('error', () => resolve(false));
  });
}
