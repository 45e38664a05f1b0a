import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const CLI_PATH = join(import.meta.dirname, '../dist/cli.cjs');

export interface CliOptions {
  /** The plaintext Argo CD API server to connect to. */
  replay?: { server: string; token?: string };
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** How many times faster than real time the retry delays pass. Request timeouts are not affected. */
  clockSpeed?: number;
  /** The executable and its leading arguments. Defaults to the built CLI. */
  command?: [string, ...string[]];
}

/** Spawns the CLI without the Argo CD credentials and proxy settings of the parent process. */
function spawnCli(
  args: string[],
  { replay, env, cwd, clockSpeed, command = [process.execPath, CLI_PATH] }: CliOptions,
) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ARGOCD_|FORCE_COLOR)|_proxy$/i.test(name));
  const login = replay && { ARGOCD_SERVER: replay.server, ARGOCD_AUTH_TOKEN: replay.token, ARGOCD_OPTS: '--plaintext' };
  return spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: {
      ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv),
      ARGOCD_CONFIG_DIR: join(import.meta.dirname, 'no-login'),
      ...login,
      ...(clockSpeed && { NODE_OPTIONS: `--import=${import.meta.resolve('./fast-clock.ts')}?speed=${clockSpeed}` }),
      ...env,
    },
  });
}

/** Runs the CLI with `input` on stdin. `json` is the parsed stdout if `args` includes `--json`. */
export async function runCli(args: string[], { input, ...options }: CliOptions & { input?: string | Uint8Array } = {}) {
  const child = spawnCli(args, options);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: code as number, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

/** Serves the production build on a free port. Without `replay` or `--server`, it serves the demo. */
export async function startDashboard({ args = [], ...options }: CliOptions & { args?: string[] } = {}) {
  const child = spawnCli(['--port', '0', ...args], options);
  const closed = once(child, 'close');
  let output = '';
  const port = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => (output += chunk));
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const match = /http:\/\/[\w.]+:(\d+)/.exec(String(chunk));
      if (match) resolve(match[1]);
    });
    closed.then(() => reject(new Error(`syncsift exited before it printed its URL:\n${output}`)));
  });
  return {
    url: `http://127.0.0.1:${port}`,
    pid: child.pid,
    /** Returns stdout and stderr so far, interleaved. */
    output: () => output,
    /** Sends `signal` and resolves to the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
