import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { version } from '../package.json';
import { runCli } from '#test/cli.ts';
import { listenOnLoopback } from '#test/loopback-server.ts';
import { startReplay } from '#test/replay/server.ts';

describe.concurrent('the command line', () => {
  test('has a version, and help with examples', async () => {
    expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
    expect(await runCli(['triage', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Examples:') });
  });

  test.each([
    [['traige', '--all'], 'Did you mean triage?'],
    [['triage', '--auth-tokn=a.b.c'], "unknown option '--auth-tokn'"],
    [['triage', '--projcet', 'a'], 'Did you mean --project?'],
    [['triage', '--fail-on', 'drfit'], 'defect, drift'],
    [['triage'], 'argocd login'],
    [['--port', 'http'], 'from 0 to 65535'],
    [['--public-url', 'syncsift.example.com'], 'needs a scheme'],
    [['--sign-in'], '--server'],
    [['--repo', '.', '--sign-in'], '--repo would expose'],
    [['--repo', '.', '--demo', '--public-url', 'https://syncsift.example.com'], '--repo would expose'],
    [['--repo', 'no-such-directory', '--demo'], 'is not in a Git checkout'],
    [
      ['--public-url', 'https://syncsift.example.com', '--server', '127.0.0.1:1', '--auth-token', 'a.b.c'],
      'refuses to start',
    ],
  ])('%j exits 2 with an actionable message, on stderr and as JSON', async (args, expectedMessage) => {
    const { code, stderr, json } = await runCli([...args, '--json']);
    expect(code).toBe(2);
    expect(stderr).toContain(expectedMessage);
    expect(json.errors[0].message).toContain(expectedMessage);
  });

  test("accepts argocd's flags before the command", async () => {
    expect((await runCli(['--grpc-web', '--demo', 'triage', 'checkout-us'])).code).toBe(0);
  });

  test("accepts argocd's --flag=true and --flag=false, which override ARGOCD_OPTS", async ({ onTestFinished }) => {
    const replay = await startReplay({ recordings: ['autoscaled-replicas'] });
    onTestFinished(replay.close);
    expect((await runCli(['triage', '--insecure=true'], { replay })).code).toBe(0);
    expect((await runCli(['triage', '--plaintext=false'], { replay })).stderr).toContain('does not use TLS');
    expect((await runCli(['triage', '--insecure=yes'], { replay })).stderr).toContain('must be true or false');
  });

  test('reports a port that is in use', async () => {
    const { port, close } = await listenOnLoopback(createServer());
    const { code, stderr } = await runCli(['--demo', '--port', String(port)]);
    await close();
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(`Port ${port} is in use`) });
  });
});
