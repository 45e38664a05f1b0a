import type { RuleImpactRequest } from '#lib/api/app-api.ts';
import type { ImpactEvent } from '#lib/api/responses/rules.ts';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import { truncateList } from '#lib/report/outcome-view.ts';
import { simulateImpact } from '#lib/services/rules/simulate-impact.ts';
import { createEventStreamResponse } from '../http/event-stream.ts';
import { createRequestJq } from '../http/request-jq.ts';
import { createSessionScanner } from '../session/session-scanner.ts';
import type { UserSession } from '../session/user-session.ts';

function excludeApps(apps: AppId[], excludedApps: AppId[]): AppId[] {
  const excludedKeys = new Set(excludedApps.map(getAppKey));
  return apps.filter((app) => !excludedKeys.has(getAppKey(app)));
}

/** Simulates the system-level rules `added` on every app that the user can read. */
export async function streamImpactEvents(
  session: UserSession,
  { added, cause }: RuleImpactRequest,
  signal: AbortSignal,
): Promise<Response> {
  const apps = await session.listAppsOrThrow();
  return createEventStreamResponse<ImpactEvent>(async (emit) => {
    let completedCount = 0;
    const onAppRead = () => emit({ completedCount: ++completedCount, total: apps.length });
    const { impact, appsWithCause } = await simulateImpact(
      createSessionScanner(session, { apps, listedCount: apps.length, signal, onAppRead }),
      { added, cause, showSecrets: true },
      createRequestJq(signal, apps.length),
    );
    const clearedApps = impact.affected
      .filter(({ clearedCauses }) => clearedCauses.includes(cause ?? ''))
      .map(({ app }) => app);
    emit({
      impact: {
        scannedCount: impact.scannedCount,
        failedCount: apps.length - impact.scannedCount,
        exact: impact.exact,
        becomeSynced: impact.becomeSynced,
        becomeOutOfSync: impact.becomeOutOfSync,
        otherAffectedApps: excludeApps(
          impact.affected.map(({ app }) => app),
          [...impact.becomeSynced, ...impact.becomeOutOfSync],
        ),
        hiddenChanges: impact.hides.map(({ app, fields }) => ({ app, fields: truncateList(fields) })),
        causeCoverage: cause
          ? { clearedCount: clearedApps.length, uncoveredApps: excludeApps(appsWithCause, clearedApps) }
          : undefined,
      },
    });
  });
}
