// Runs the replay server in a child process, so that serving does not block the process that measures.
import type { Recording } from '#lib/clients/demo/recorded-api.ts';
import { getNestedObject } from '#lib/json/json.ts';
import { generateFleet, loadRecording } from '#test/replay/recordings.ts';
import { startReplay } from '#test/replay/server.ts';
import { generateApp, generateApps, generateConfigMaps } from './generated-apps.ts';
import { generateRepositoryApps } from './generated-repository.ts';

export interface ReplayProcessOptions {
  /** The size of the generated fleet. Without it, the server has the generated large apps. */
  appCount?: number;
  changesPerSecond?: number;
  /** The response latency of a generated fleet, in milliseconds. */
  delay?: number;
  outOfSyncEvery?: number;
  /** The size of each generated app's inline Helm values. */
  helmValuesBytes?: number;
  /** Adds the accounts `viewer-N`. Every second one reads all apps, and each of the others a different 96% of them. */
  viewerCount?: number;
  /** Serves only the app `large`, with this many resources. */
  resourceCount?: number;
  /** Serves only the apps of a generated repository. */
  repositoryAppCount?: number;
}

const OUT_OF_SYNC_RECORDINGS = [
  'autoscaled-replicas',
  'scaled-by-hand',
  'three-causes-at-once',
  'cabundle-placeholder',
];
const OUT_OF_SYNC_EVERY = 50;

const PROJECTS = Array.from({ length: 50 }, (_, index) => `team-${index}`);

const options: ReplayProcessOptions = JSON.parse(process.argv[2] ?? '{}');
const {
  appCount,
  changesPerSecond,
  delay,
  outOfSyncEvery = OUT_OF_SYNC_EVERY,
  viewerCount = 0,
  resourceCount,
} = options;

function createRecordings(): Recording[] {
  if (resourceCount) return [generateApp('large', generateConfigMaps(resourceCount))];
  if (options.repositoryAppCount) return generateRepositoryApps(options.repositoryAppCount);
  if (!appCount) return [...['three-causes-at-once', 'autoscaled-replicas'].map(loadRecording), ...generateApps()];
  const fleet = generateFleet(['in-sync', ...OUT_OF_SYNC_RECORDINGS].map(loadRecording), appCount, outOfSyncEvery);
  const values = 'key: value\n'.repeat((options.helmValuesBytes ?? 0) / 11);
  for (const [index, { application }] of fleet.entries()) {
    const spec = getNestedObject(application, 'spec');
    if (values) getNestedObject(spec, 'source').helm = { values };
    if (viewerCount) spec.project = PROJECTS[Math.floor((index * PROJECTS.length) / appCount)]!;
  }
  return fleet;
}

const recordings = createRecordings();
// A scan takes extra steps for an app that Argo CD has not reconciled recently.
for (const { application } of recordings)
  getNestedObject(application, 'status').reconciledAt = new Date().toISOString();
const replay = await startReplay({ recordings, delay, canSelectProject: true });
for (let index = 0; index < viewerCount; index++) {
  const projects = index % 2 ? [...PROJECTS, ...PROJECTS].slice(index >> 1, (index >> 1) + 48) : undefined;
  replay.accounts.push({ token: `viewer-${index}.replay.token`, username: `viewer-${index}`, projects });
}
if (appCount && changesPerSecond) {
  let changeCount = 0;
  setInterval(() => {
    // Only OutOfSync apps are changed, because each change to one triggers a scan.
    const index = (changeCount++ * OUT_OF_SYNC_EVERY) % appCount;
    const name = `${OUT_OF_SYNC_RECORDINGS[(index / OUT_OF_SYNC_EVERY) % OUT_OF_SYNC_RECORDINGS.length]}-${index}`;
    replay.update(name, ({ application }) => {
      getNestedObject(application, 'metadata').labels = { change: String(changeCount) };
    });
    replay.requests.length = 0;
  }, 1000 / changesPerSecond);
}
process.send?.({ server: replay.server, token: replay.token });
process.on('disconnect', () => process.exit());
