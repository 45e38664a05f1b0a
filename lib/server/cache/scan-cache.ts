import { LRUCache } from 'lru-cache';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import { getGlobalSingleton } from '#lib/utils/global-singleton.ts';
import { mapInTask, runTaskInSlices } from '#lib/utils/task.ts';
import type { ScanResult } from './scan-app.ts';

/**
 * `maxSize` is in characters of JSON, across all users. Fleet-wide operations have a separate pool, so they cannot
 * evict the apps on open pages.
 */
const POOLS = {
  foreground: { maxSize: 32e6, ttl: 5 * 60_000 },
  background: { maxSize: 8e6, ttl: 60_000 },
};

/** One user's partition of a process-wide LRU cache of full scan results, including manifests. */
export class ScanCache {
  private readonly partitionId = crypto.randomUUID();
  private readonly pool: LRUCache<string, ScanResult>;

  constructor(poolName: keyof typeof POOLS) {
    const { maxSize, ttl } = POOLS[poolName];
    this.pool = getGlobalSingleton(
      `${poolName}-scan-cache`,
      () =>
        new LRUCache({
          maxSize,
          ttl,
          ttlAutopurge: true,
        }),
    );
  }

  get(app: AppId): ScanResult | undefined {
    return this.pool.get(this.getKey(app));
  }

  async set(app: AppId, result: ScanResult): Promise<void> {
    const { resources, fetchedEvidence, ...rest } = result.observation;
    const parts = [rest, ...resources, ...Object.values(fetchedEvidence).flat()];
    const sizes = await runTaskInSlices(mapInTask(parts, (part) => JSON.stringify(part ?? null).length));
    // The cap keeps an app larger than `maxSize` cacheable. Otherwise every poll would scan it again.
    const size = Math.min(
      sizes.reduce((sum, partSize) => sum + partSize),
      this.pool.maxSize / 2,
    );
    this.pool.set(this.getKey(app), result, { size });
  }

  delete(app: AppId): void {
    this.pool.delete(this.getKey(app));
  }

  private getKey(app: AppId): string {
    return `${this.partitionId}/${getAppKey(app)}`;
  }
}
