// Generates a monorepo of Kustomize apps, each with routes that lack the defaults which `fix` adds.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Recording } from '#lib/clients/demo/recorded-api.ts';
import { removeNestedField } from '#lib/json/edit.ts';
import { getNestedArray, getNestedObject } from '#lib/json/json.ts';
import { TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { generateFleet, getAppName } from '#test/replay/recordings.ts';

const TEMPLATE_PATH = join(import.meta.dirname, '../test/fixtures/monorepo/recordings/edge.json');
const REPO_URL = 'https://git.example.com/platform/monorepo.git';

export function generateRepositoryApps(appCount: number): Recording[] {
  const recordings = generateFleet([JSON.parse(readFileSync(TEMPLATE_PATH, 'utf8'))], appCount, 1);
  for (const recording of recordings) {
    const { application } = recording;
    Object.assign(getNestedObject(application, 'spec', 'source'), { path: getAppName(recording) });
    getNestedObject(application, 'status').sourceType = 'Kustomize';
  }
  return recordings;
}

/** Creates the checkout of `generateRepositoryApps(appCount)` in `directory`. */
export function writeRepository(directory: string, appCount: number): void {
  for (const recording of generateRepositoryApps(appCount)) {
    const appDirectory = join(directory, getAppName(recording));
    const manifests = getNestedArray(recording.manifests, 'manifests').map((json) =>
      toYaml(removeNestedField(JSON.parse(String(json)), ['metadata', 'annotations', TRACKING_ID_ANNOTATION])),
    );
    mkdirSync(appDirectory, { recursive: true });
    writeFileSync(join(appDirectory, 'app.yaml'), manifests.join('---\n'));
    writeFileSync(join(appDirectory, 'kustomization.yaml'), 'resources: [app.yaml]\n');
  }
  execFileSync('git', ['init', '--quiet'], { cwd: directory });
  execFileSync('git', ['remote', 'add', 'origin', REPO_URL], { cwd: directory });
}
